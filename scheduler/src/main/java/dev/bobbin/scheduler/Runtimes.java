package dev.bobbin.scheduler;

import java.util.Arrays;

/** How long the latest successful tasks of a set took. */
final class Runtimes {
    private static final int REMEMBERED = 64;

    private final long[] latest = new long[REMEMBERED];
    private long sum;
    private long count;

    void add(long nanos) {
        int slot = (int) (count++ % REMEMBERED);
        sum += nanos - latest[slot];
        latest[slot] = nanos;
    }

    long count() {
        return count;
    }

    long meanNanos() {
        return sum / Math.clamp(count, 1, REMEMBERED);
    }

    long medianNanos() {
        long[] sorted = Arrays.copyOf(latest, Math.clamp(count, 1, REMEMBERED));
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }
}
