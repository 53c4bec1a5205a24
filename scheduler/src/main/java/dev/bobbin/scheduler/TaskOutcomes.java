package dev.bobbin.scheduler;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.bobbin.scheduler.Command.AnswerCommit;
import dev.bobbin.scheduler.Command.Dismiss;
import dev.bobbin.scheduler.Command.Warn;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges how attempts and executors ended: what counts, what is retried, and when a job has had enough. */
final class TaskOutcomes {
    private static final long VERDICT_TIMEOUT_NANOS = Duration.ofSeconds(10).toNanos();

    /** An executor that is gone, with the attempts that it was running. */
    private record Loss(Worker worker, List<Suspect> suspects, long at) {}

    private record Suspect(Attempt attempt, TaskHistory history) {}

    private final Policy policy;
    private final Roster roster;
    private final TaskScheduler tasks;
    private final StageGraph graph;
    private final Exclusions exclusions;
    private final Outbox outbox;
    /** Exactly the disconnected executors whose reason has not arrived, oldest first. */
    private final SequencedMap<Integer, Loss> unexplained = new LinkedHashMap<>();

    TaskOutcomes(
            Policy policy, Roster roster, TaskScheduler tasks, StageGraph graph, Exclusions exclusions, Outbox outbox) {
        this.policy = policy;
        this.roster = roster;
        this.tasks = tasks;
        this.graph = graph;
        this.exclusions = exclusions;
        this.outbox = outbox;
    }

    void succeeded(TaskSucceeded success) {
        var attempt = end(success.task());
        if (attempt == null) {
            return;
        }
        if (attempt.twin != null) {
            tasks.kill(attempt.twin);
        }
        attempt.set.runtimes.add(success.runNanos());
        exclusions.succeeded(attempt);
        graph.partitionDone(attempt, success.checksum(), success.result());
    }

    void failed(TaskFailed failed) {
        var attempt = end(failed.task());
        if (attempt == null) {
            return;
        }
        var history = ranAndEnded(attempt);
        history.failureSites.add(new TaskHistory.FailureSite(attempt.worker, attempt.worker.successes));
        if (failed.retryable()) {
            charge(attempt, failed.failure());
        } else {
            var context = "%s failed on %s: ".formatted(nameOf(attempt), attempt.worker);
            graph.giveUp(attempt, failed.failure().explainedBy(context));
        }
        retryIfOrphaned(attempt);
    }

    void fetchFailed(FetchFailed failed) {
        var attempt = end(failed.task());
        if (attempt == null) {
            return;
        }
        var set = attempt.set;
        ranAndEnded(attempt);
        if (attempt.twin == null) {
            tasks.putBack(set, attempt.partition);
        }
        boolean wasRunnable = set.state == TaskSet.State.RUNNABLE;
        for (var input : attempt.inputs) {
            if (input.stage() == failed.stage() && graph.loseUnreadableOutputs(input, failed.source()) && wasRunnable) {
                // A source that has turned out to be dead was an ordinary loss, which is not held against the stage.
                set.unreadableSources.add(failed.source());
                set.unreadableSources.removeIf(source -> roster.find(source) == null);
            }
        }
        if (set.unreadableSources.size() >= policy.maxStageAttempts()) {
            graph.fail(set.stage, Failure.of("""
                    The input of %s was recomputed and still could not be read, %d times in all: %s. \
                    Check the disks of the executors and the network between them.""".formatted(set.stage, set.unreadableSources.size(), failed.reason())));
        }
    }

    /** The attempt ended without having run to an outcome. */
    void withdrawn(long task) {
        var attempt = end(task);
        if (attempt != null && attempt.twin == null) {
            tasks.putBack(attempt.set, attempt.partition);
        }
    }

    void recalled(int executor, long[] recalled) {
        for (long task : recalled) {
            withdrawn(task);
        }
        var worker = roster.find(executor);
        if (worker != null) {
            tasks.recallAnswered(worker);
        }
    }

    void commitRequested(long task) {
        var attempt = tasks.find(task);
        if (attempt == null) {
            return;
        }
        var set = attempt.set;
        boolean granted = !attempt.killed && set.committers.computeIfAbsent(attempt.partition, _ -> attempt) == attempt;
        set.everCommitted |= granted;
        if (granted && attempt.twin != null) {
            tasks.kill(attempt.twin);
            attempt.twin = null;
        }
        outbox.send(new AnswerCommit(attempt.worker.id, task, granted));
    }

    /** Its tasks move at once. Whether they are to blame is settled when the reason comes. */
    void disconnected(int executor) {
        var worker = roster.find(executor);
        if (worker != null) {
            unexplained.put(executor, lose(worker));
        }
    }

    void ended(int executor, Fault fault, String reason) {
        disconnected(executor);
        var loss = unexplained.remove(executor);
        if (loss != null) {
            outbox.send(new Warn("Lost %s%s: %s".formatted(loss.worker(), whileRunning(loss.suspects()), reason)));
            judge(loss, fault, reason);
        }
    }

    /** Ends an executor by the scheduler's own choice, which no task is blamed for. */
    void dismiss(Worker worker, String reason) {
        judge(lose(worker), Fault.CLUSTER, reason);
        outbox.send(new Dismiss(worker.id, reason));
    }

    void enforceDeadlines() {
        for (var attempt = tasks.unkillable(); attempt != null; attempt = tasks.unkillable()) {
            var reason = "%s did not stop when interrupted".formatted(nameOf(attempt));
            outbox.send(new Warn("Replacing %s. %s.".formatted(attempt.worker, reason)));
            dismiss(attempt.worker, reason);
        }
        for (var loss : List.copyOf(unexplained.values())) {
            if (outbox.now() - loss.at() >= VERDICT_TIMEOUT_NANOS) {
                var reason = "its connection broke, and the cluster manager has not said why";
                ended(loss.worker().id, Fault.UNKNOWN, reason);
                outbox.send(new Dismiss(loss.worker().id, reason));
            }
        }
    }

    void failStrandedStages(boolean expectsMoreExecutors) {
        long patience = policy.exclusion().strandedTimeout().toNanos();
        for (var set : tasks.runnableSets()) {
            var task = tasks.taskWithNowhereToRun(set);
            if (task.isEmpty() && !exclusions.leaveNoExecutor()) {
                set.strandedSince = Outbox.NEVER;
                continue;
            }
            set.strandedSince = Math.min(set.strandedSince, outbox.now());
            if (!expectsMoreExecutors || outbox.now() - set.strandedSince >= patience) {
                graph.fail(
                        set.stage,
                        Failure.of(
                                task.map(stranded -> """
                        Task %d of %s has nowhere left to run: its failures exclude every executor. \
                        Add executors, or unset bobbin.excludeOnFailure.enabled. It last failed with: %s""".formatted(stranded.partition, set.stage, stranded.lastFailure))
                                        .orElseGet(() -> "The tasks of %s have nowhere left to run: %s."
                                                .formatted(set.stage, exclusions))));
            }
        }
    }

    /** Takes the attempt off the books, and returns it if its report counts. */
    private @Nullable Attempt end(long task) {
        var attempt = tasks.find(task);
        if (attempt == null) {
            return null;
        }
        tasks.end(attempt);
        return attempt.killed ? null : attempt;
    }

    private Loss lose(Worker worker) {
        roster.remove(worker);
        tasks.recallAnswered(worker);
        var suspects = worker.running.stream()
                .filter(attempt -> !attempt.killed)
                .map(attempt -> new Suspect(attempt, ranAndEnded(attempt)))
                .toList();
        suspects.forEach(suspect -> suspect.history().unjudged++);
        // Latest first, so that none is taken to have started. Queued ones are retried with care all the same, as the
        // reports of the tasks before them may have died with the executor.
        for (var attempt : worker.attempts().reversed()) {
            if (end(attempt.id) != null) {
                retryIfOrphaned(attempt);
            }
        }
        graph.loseOutputsOf(worker);
        return new Loss(worker, suspects, outbox.now());
    }

    private void judge(Loss loss, Fault fault, String reason) {
        for (var suspect : loss.suspects()) {
            var attempt = suspect.attempt();
            var stage = attempt.set.stage;
            var history = suspect.history();
            if (stage.historyIfAny(attempt.partition) != history) {
                // The stage has finished or been given up meanwhile.
                continue;
            }
            history.unjudged--;
            boolean counts = switch (fault) {
                case APPLICATION -> true;
                case CLUSTER -> false;
                case UNKNOWN -> history.doubted;
            };
            history.doubted |= fault == Fault.UNKNOWN;
            if (counts && !stage.isDone(attempt.partition)) {
                charge(attempt, Failure.of("the executor was lost: " + reason));
            }
            if (history.held) {
                retryUnlessAwaitingVerdict(stage, history);
            }
        }
    }

    private static TaskHistory ranAndEnded(Attempt attempt) {
        var history = attempt.set.stage.history(attempt.partition);
        history.attempts = Math.max(history.attempts, 1);
        return history;
    }

    private void charge(Attempt attempt, Failure failure) {
        var history = attempt.set.stage.history(attempt.partition);
        history.lastFailure = failure.message();
        if (++history.failures >= policy.maxTaskFailures()) {
            var times = history.failures == 1 ? "on" : history.failures + " times, last on";
            var context = "%s failed %s %s: ".formatted(nameOf(attempt), times, attempt.worker);
            graph.giveUp(attempt, failure.explainedBy(context));
        }
    }

    private void retryIfOrphaned(Attempt ended) {
        var stage = ended.set.stage;
        if (ended.twin == null && stage.wanted) {
            retryUnlessAwaitingVerdict(stage, stage.history(ended.partition));
        }
    }

    private void retryUnlessAwaitingVerdict(Stage stage, TaskHistory history) {
        history.held = history.unjudged > 0 && history.failures + history.unjudged >= policy.maxTaskFailures();
        if (!history.held && stage.tasks != null && !stage.isDone(history.partition)) {
            tasks.retry(stage.tasks, history);
        }
    }

    private static String whileRunning(List<Suspect> suspects) {
        var byStage = suspects.stream()
                .map(Suspect::attempt)
                .collect(groupingBy(
                        attempt -> attempt.set.stage,
                        LinkedHashMap::new,
                        Collectors.mapping(attempt -> Integer.toString(attempt.partition), joining(", "))));
        return byStage.isEmpty()
                ? ""
                : byStage.entrySet().stream()
                        .map(stage -> "task " + stage.getValue() + " of " + stage.getKey())
                        .collect(joining(" and ", ", which was running ", ""));
    }

    private static String nameOf(Attempt attempt) {
        return "Task " + attempt.partition + " of " + attempt.set.stage;
    }
}
