package dev.bobbin.common.protocol;

/** From an executor. {@link Hello} comes first. Every task ends in exactly one report, or is recalled. */
public sealed interface ToDriver {
    record Hello(int executor, String host, String rack, int cores, int blockPort) implements ToDriver {}

    /** The updates are what the task added to accumulators. */
    record Succeeded(long task, long runNanos, long checksum, byte[] result, byte[] updates) implements ToDriver {}

    record Threw(long task, String summary, byte[] exception, boolean retryable) implements ToDriver {}

    record InputUnreadable(long task, int stage, int source, String reason) implements ToDriver {}

    record Stopped(long task) implements ToDriver {}

    record Recalled(long[] tasks) implements ToDriver {}

    record MayCommit(long task) implements ToDriver {}

    /** What a task wrote to one of its executor's streams. */
    record Printed(boolean stderr, byte[] bytes) implements ToDriver {}

    /** About a cached partition or a broadcast value, which belongs to the cache or broadcast {@code owner}. */
    record BlockNews(int owner, int partition, BlockEvent event) implements ToDriver {}
}
