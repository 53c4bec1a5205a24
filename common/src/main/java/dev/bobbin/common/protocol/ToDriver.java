package dev.bobbin.common.protocol;

/** From an executor. {@link Hello} comes first. Every task ends in exactly one report, or is recalled. */
public sealed interface ToDriver {
    record Hello(int executor, String host, String rack, int cores, int shufflePort) implements ToDriver {}

    record Succeeded(long task, long runNanos, long checksum, byte[] result) implements ToDriver {}

    record Threw(long task, String summary, byte[] exception, boolean retryable) implements ToDriver {}

    record InputUnreadable(long task, int stage, int source, String reason) implements ToDriver {}

    record Stopped(long task) implements ToDriver {}

    record Recalled(long[] tasks) implements ToDriver {}

    record MayCommit(long task) implements ToDriver {}
}
