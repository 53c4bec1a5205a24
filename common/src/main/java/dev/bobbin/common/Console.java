package dev.bobbin.common;

/** Bobbin's messages to the user. They go to stderr, since stdout belongs to the program. */
public final class Console {
    private Console() {}

    public static void say(String message) {
        System.err.println("bobbin: " + message);
    }
}
