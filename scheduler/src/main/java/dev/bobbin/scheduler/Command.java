package dev.bobbin.scheduler;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the scheduler wants done. Commands for one executor must reach it in order. */
public sealed interface Command {
    /** Precedes a stage's first launch on an executor, and comes again whenever the stage's inputs have moved. */
    record SendStage(int executor, int stage, List<ShuffleLocations> inputs) implements Command {}

    /** The executor starts its tasks in the order of their launch, as cores come free. */
    record Launch(int executor, long task, int stage, int partition, int attempt) implements Command {}

    /** Asks for up to {@code count} tasks that have not started, latest first. */
    record Recall(int executor, int count) implements Command {}

    record Kill(int executor, long task) implements Command {}

    record AnswerCommit(int executor, long task, boolean granted) implements Command {}

    /** No more tasks of the stage follow, unless it is sent again. */
    record ForgetStage(int executor, int stage) implements Command {}

    record DeleteShuffle(int executor, int stage) implements Command {}

    /** The scheduler has dropped this executor, which is to be stopped. */
    record Dismiss(int executor, String reason) implements Command {}

    /** How many executors to have in all, and how many waiting tasks have input on each host. */
    record RequestExecutors(int target, Map<String, Integer> preferredHosts, Set<String> excludedHosts)
            implements Command {}

    /** The attempt that counts for one partition of a stage: a result stage's result, or a map stage's report. */
    record Deliver(int stage, int partition, byte[] result) implements Command {}

    /** The results delivered so far came from input that has since changed. They will all be delivered again. */
    record RevokeResults(int job) implements Command {}

    /** A recomputed part of the map stage's output differs, so what was cached from that output is stale. */
    record OutputChanged(int stage) implements Command {}

    record FinishJob(int job) implements Command {}

    record FailJob(int job, Failure failure) implements Command {}

    /** In place of {@link Deliver}, for a call that will not be tried again. */
    record FailCall(int stage, int partition, Failure failure) implements Command {}

    /** Something that the user should hear about, though no job has failed. */
    record Warn(String message) implements Command {}

    /** For each map partition, which executor holds its output and which task wrote it. */
    record ShuffleLocations(int stage, int[] executors, long[] tasks) {}
}
