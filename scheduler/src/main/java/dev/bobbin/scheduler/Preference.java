package dev.bobbin.scheduler;

import java.util.List;

/** Where a task's input lies, and how much would have to move if the task ran elsewhere. */
public record Preference(List<Integer> executors, List<String> hosts, List<String> racks, long inputBytes) {
    public static final Preference NONE = new Preference(List.of(), List.of(), List.of(), 0);

    boolean isEmpty() {
        return executors.isEmpty() && hosts.isEmpty() && racks.isEmpty();
    }
}
