package dev.bobbin.driver.loop;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Console;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.Hello;
import dev.bobbin.common.protocol.ToDriver.InputUnreadable;
import dev.bobbin.common.protocol.ToDriver.MayCommit;
import dev.bobbin.common.protocol.ToDriver.Recalled;
import dev.bobbin.common.protocol.ToDriver.Stopped;
import dev.bobbin.common.protocol.ToDriver.Succeeded;
import dev.bobbin.common.protocol.ToDriver.Threw;
import dev.bobbin.common.protocol.ToExecutor;
import dev.bobbin.common.protocol.ToExecutor.CommitAnswer;
import dev.bobbin.common.protocol.ToExecutor.DefineStage;
import dev.bobbin.common.protocol.ToExecutor.DropShuffle;
import dev.bobbin.common.protocol.ToExecutor.DropStage;
import dev.bobbin.common.protocol.ToExecutor.KillTask;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.common.protocol.ToExecutor.RecallTasks;
import dev.bobbin.common.protocol.ToExecutor.RunTask;
import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.driver.backend.Backend;
import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.AnswerCommit;
import dev.bobbin.scheduler.Command.DeleteShuffle;
import dev.bobbin.scheduler.Command.Deliver;
import dev.bobbin.scheduler.Command.Dismiss;
import dev.bobbin.scheduler.Command.FailJob;
import dev.bobbin.scheduler.Command.FinishJob;
import dev.bobbin.scheduler.Command.ForgetStage;
import dev.bobbin.scheduler.Command.Kill;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.Recall;
import dev.bobbin.scheduler.Command.RequestExecutors;
import dev.bobbin.scheduler.Command.RevokeResults;
import dev.bobbin.scheduler.Command.SendStage;
import dev.bobbin.scheduler.Command.ShuffleLocations;
import dev.bobbin.scheduler.Command.Warn;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.CommitRequested;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskKilled;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import dev.bobbin.scheduler.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/** Translates between the scheduler and the executors. Owned by the event loop. */
final class Dispatcher {
    private final Backend backend;
    private final Jobs jobs;
    private final Map<Integer, Peer> peers = new HashMap<>();
    /** What this turn of the loop has for each executor. */
    private final SequencedMap<Integer, List<ToExecutor>> batches = new LinkedHashMap<>();

    Dispatcher(Backend backend, Jobs jobs) {
        this.backend = backend;
        this.jobs = jobs;
    }

    Event eventFor(int executor, ToDriver message) {
        return switch (message) {
            case Hello hello -> {
                peers.put(executor, new Peer(executor, hello.host(), hello.shufflePort()));
                yield new ExecutorAdded(executor, hello.host(), hello.rack(), hello.cores());
            }
            case Succeeded(long task, long nanos, long checksum, byte[] result) ->
                new TaskSucceeded(task, nanos, checksum, result);
            case Threw(long task, String summary, byte[] exception, boolean retryable) ->
                new TaskFailed(task, new Failure(summary, exception), retryable);
            case InputUnreadable(long task, int stage, int source, String reason) ->
                new FetchFailed(task, stage, source, reason);
            case Stopped(long task) -> new TaskKilled(task);
            case Recalled(long[] tasks) -> new TasksRecalled(executor, tasks);
            case MayCommit(long task) -> new CommitRequested(task);
        };
    }

    void forget(int executor) {
        peers.remove(executor);
        batches.remove(executor);
    }

    void carryOut(Command command) {
        switch (command) {
            case Launch(int executor, long task, int stage, int partition, int attempt) ->
                send(
                        executor,
                        new RunTask(
                                task,
                                stage,
                                partition,
                                attempt,
                                jobs.stage(stage).splits().apply(partition)));
            case Deliver(int stage, int partition, byte[] result) -> jobs.deliver(stage, partition, result);
            case SendStage(int executor, int stage, List<ShuffleLocations> inputs) ->
                send(executor, new DefineStage(stage, jobs.stage(stage).code(), withAddresses(inputs)));
            case Recall(int executor, int count) -> send(executor, new RecallTasks(count));
            case Kill(int executor, long task) -> send(executor, new KillTask(task));
            case AnswerCommit(int executor, long task, boolean granted) ->
                send(executor, new CommitAnswer(task, granted));
            case ForgetStage(int executor, int stage) -> send(executor, new DropStage(stage));
            case DeleteShuffle(int executor, int stage) -> send(executor, new DropShuffle(stage));
            case Dismiss(int executor, String _) -> {
                forget(executor);
                backend.dismiss(executor);
            }
            case RequestExecutors(int target, Map<String, Integer> preferred, Set<String> excluded) ->
                backend.request(new Demand(target, preferred, List.copyOf(excluded)));
            case RevokeResults(int job) -> jobs.revokeResults(job);
            case FinishJob(int job) -> jobs.finish(job);
            case FailJob(int job, Failure failure) -> jobs.fail(job, failure);
            case Warn(String message) -> Console.say(message);
        }
    }

    void flush() {
        // Not clear(), which costs as much as the map was ever large.
        for (var batch = batches.pollFirstEntry(); batch != null; batch = batches.pollFirstEntry()) {
            backend.send(batch.getKey(), batch.getValue());
        }
    }

    private void send(int executor, ToExecutor message) {
        batches.computeIfAbsent(executor, _ -> new ArrayList<>()).add(message);
    }

    private List<ShuffleInput> withAddresses(List<ShuffleLocations> inputs) {
        var addressed = new ArrayList<ShuffleInput>();
        for (var input : inputs) {
            var holders = Arrays.stream(input.executors())
                    .distinct()
                    .mapToObj(id -> requireNonNull(peers.get(id)))
                    .toList();
            addressed.add(new ShuffleInput(input.stage(), input.executors(), input.tasks(), holders));
        }
        return addressed;
    }
}
