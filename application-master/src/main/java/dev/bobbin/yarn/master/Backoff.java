package dev.bobbin.yarn.master;

import java.time.Duration;

/** Paces polling: quick just after something has happened, and once a second when nothing has for a while. */
public final class Backoff {
    private static final long LONGEST_NANOS = Duration.ofSeconds(1).toNanos();

    private long lastChange = System.nanoTime();

    public void reset() {
        lastChange = System.nanoTime();
    }

    /** A tenth of the time since the last change, so that waiting adds no more than that. */
    public long nextPauseNanos(Duration shortest) {
        return Math.clamp((System.nanoTime() - lastChange) / 10, shortest.toNanos(), LONGEST_NANOS);
    }
}
