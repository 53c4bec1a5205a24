package dev.bobbin.scheduler;

import java.util.List;

/** What the scheduler is told. Reports about tasks that it no longer knows are ignored. */
public sealed interface Event {
    /**
     * An action has started.
     *
     * @param stages the job's stages, parents first, ending in the one that gives its results
     * @param revocable whether results that were already delivered may still be taken back
     */
    record JobSubmitted(int job, String pool, List<StagePlan> stages, boolean revocable) implements Event {}

    /**
     * A job of one stage has started, whose tasks are calls: more may be added while it runs, none is speculated, and one
     * that fails for good fails no other.
     */
    record CallsOpened(JobSubmitted job) implements Event {}

    /** The running job has one more task, with the next partition. */
    record CallAdded(int job) implements Event {}

    /** Nobody waits for the job any more. No command answers this. */
    record JobAbandoned(int job) implements Event {}

    /** No future job can read the output of this map stage. */
    record ShuffleUnreachable(int stage) implements Event {}

    record ExecutorAdded(int executor, String host, String rack, int cores) implements Event {}

    /** The executor has stored its first cached partition, or dropped its last. */
    record CacheHeld(int executor, boolean held) implements Event {}

    /** The executor is gone, and the cluster manager has yet to say why. */
    record ExecutorDisconnected(int executor) implements Event {}

    /** The cluster manager's word on an executor, which may come before or after the disconnect. */
    record ExecutorEnded(int executor, Fault fault, String reason) implements Event {}

    /** The checksum tells two outputs of one map task apart. */
    record TaskSucceeded(long task, long runNanos, long checksum, byte[] result) implements Event {}

    /** It is not retryable if another attempt is certain to fail in the same way. */
    record TaskFailed(long task, Failure failure, boolean retryable) implements Event {}

    /** The task could not read the output of map stage {@code stage} from executor {@code source}. */
    record FetchFailed(long task, int stage, int source, String reason) implements Event {}

    /** The task has stopped, as it was told to. */
    record TaskKilled(long task) implements Event {}

    /** The answer to a recall: tasks that had not started, and now never will. */
    record TasksRecalled(int executor, long[] tasks) implements Event {}

    /** The task wants to make its output visible. */
    record CommitRequested(long task) implements Event {}

    /** Whose doing the end of an executor was. */
    enum Fault {
        /** It crashed or outgrew its memory, so its running tasks use up an attempt. */
        APPLICATION,
        /** It was preempted or its node was lost. */
        CLUSTER,
        /** It fell silent. A task is given the benefit of the doubt once. */
        UNKNOWN
    }
}
