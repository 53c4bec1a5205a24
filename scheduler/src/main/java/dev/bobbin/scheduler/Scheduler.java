package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Event.CommitRequested;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.JobAbandoned;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Event.ShuffleUnreachable;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskKilled;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The scheduler as its owner sees it. One thread calls {@link #on} for every waiting event, and then {@link #schedule}
 * once.
 *
 * <p>{@link StageGraph} decides which stages should run, {@link TaskScheduler} puts their tasks on cores, {@link
 * TaskOutcomes} judges how the tasks ended, and {@link Sizing} decides how many executors to have.
 */
public final class Scheduler {
    private static final long HOUSEKEEPING_NANOS = Duration.ofMillis(100).toNanos();

    private final Outbox outbox;
    private final Roster roster;
    private final TaskScheduler tasks;
    private final StageGraph graph;
    private final Exclusions exclusions;
    private final TaskOutcomes outcomes;
    private final Sizing sizing;
    private long nextHousekeeping;

    /** The same seed, clock readings and events always give the same commands. */
    public Scheduler(Policy policy, long seed, LongSupplier nanoClock, Consumer<Command> commands) {
        outbox = new Outbox(nanoClock, commands);
        roster = new Roster(policy.taskCpus(), new SplittableRandom(seed));
        tasks = new TaskScheduler(policy, roster, outbox);
        graph = new StageGraph(tasks, outbox);
        exclusions = new Exclusions(policy.exclusion(), roster, outbox);
        outcomes = new TaskOutcomes(policy, roster, tasks, graph, exclusions, outbox);
        sizing = new Sizing(policy, roster, tasks, exclusions, outbox);
    }

    public void on(Event event) {
        switch (event) {
            case JobSubmitted job -> graph.submit(job, false);
            case Event.CallsOpened(JobSubmitted job) -> graph.submit(job, true);
            case Event.CallAdded(int job) -> graph.addCall(job);
            case JobAbandoned(int job) -> graph.abandon(job);
            case ShuffleUnreachable(int stage) -> graph.deleteShuffle(stage);
            case ExecutorAdded added -> roster.add(added, !exclusions.coversHost(added.host()), outbox.now());
            case Event.CacheHeld(int executor, boolean held) ->
                Optional.ofNullable(roster.find(executor)).ifPresent(worker -> worker.holdsCache = held);
            case ExecutorDisconnected(int executor) -> outcomes.disconnected(executor);
            case ExecutorEnded(int executor, Fault fault, String reason) -> outcomes.ended(executor, fault, reason);
            case TaskSucceeded success -> outcomes.succeeded(success);
            case TaskFailed failure -> outcomes.failed(failure);
            case FetchFailed failure -> outcomes.fetchFailed(failure);
            case TaskKilled(long task) -> outcomes.withdrawn(task);
            case TasksRecalled(int executor, long[] recalled) -> outcomes.recalled(executor, recalled);
            case CommitRequested(long task) -> outcomes.commitRequested(task);
        }
    }

    /** Acts on all that has happened, and returns how many nanoseconds may pass before it must be called again. */
    public long schedule() {
        long now = outbox.now();
        if (now >= nextHousekeeping) {
            nextHousekeeping = now + HOUSEKEEPING_NANOS;
            keepHouse();
        }
        tasks.resourceOffers();
        return Math.max(0, Math.min(nextHousekeeping, tasks.nextLocalityDeadline()) - now);
    }

    /** Whether a killed task of the stage may still be running. */
    public boolean isStopping(int stage) {
        return tasks.isStopping(stage);
    }

    private void keepHouse() {
        exclusions.expire();
        outcomes.enforceDeadlines();
        outcomes.failStrandedStages(sizing.expectsMoreExecutors());
        tasks.speculate();
        sizing.adjust(outcomes::dismiss);
    }
}
