package dev.bobbin.scheduler;

/** How near a task is to its input, best first. */
enum Locality {
    PROCESS_LOCAL,
    NODE_LOCAL,
    NO_PREF,
    RACK_LOCAL,
    ANY
}
