package dev.bobbin.scheduler.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Simulated time, and what is to happen in it. */
final class Timeline {
    private record Entry(long at, long order, Runnable action) {}

    private final PriorityQueue<Entry> entries =
            new PriorityQueue<>(Comparator.comparingLong(Entry::at).thenComparingLong(Entry::order));
    private long now;
    private long order;

    long now() {
        return now;
    }

    void at(long time, Runnable action) {
        entries.add(new Entry(time, order++, action));
    }

    void after(long nanos, Runnable action) {
        at(now + nanos, action);
    }

    /** Runs until the condition holds, and returns false if the deadline comes first. */
    boolean runUntil(BooleanSupplier condition, long deadline) {
        while (!condition.getAsBoolean()) {
            if (entries.isEmpty() || entries.element().at() > deadline) {
                return false;
            }
            var next = entries.remove();
            now = next.at();
            next.action().run();
        }
        return true;
    }
}
