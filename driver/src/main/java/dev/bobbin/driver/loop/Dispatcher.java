package dev.bobbin.driver.loop;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Console;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.BlockNews;
import dev.bobbin.common.protocol.ToDriver.Hello;
import dev.bobbin.common.protocol.ToDriver.InputUnreadable;
import dev.bobbin.common.protocol.ToDriver.MayCommit;
import dev.bobbin.common.protocol.ToDriver.Recalled;
import dev.bobbin.common.protocol.ToDriver.Stopped;
import dev.bobbin.common.protocol.ToDriver.Succeeded;
import dev.bobbin.common.protocol.ToDriver.Threw;
import dev.bobbin.common.protocol.ToExecutor.CommitAnswer;
import dev.bobbin.common.protocol.ToExecutor.DefineStage;
import dev.bobbin.common.protocol.ToExecutor.DropBlocks;
import dev.bobbin.common.protocol.ToExecutor.DropStage;
import dev.bobbin.common.protocol.ToExecutor.KillTask;
import dev.bobbin.common.protocol.ToExecutor.RecallTasks;
import dev.bobbin.common.protocol.ToExecutor.RunTask;
import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.driver.backend.Backend;
import dev.bobbin.engine.shared.TaskTallies;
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
import dev.bobbin.scheduler.Command.OutputChanged;
import dev.bobbin.scheduler.Command.Recall;
import dev.bobbin.scheduler.Command.RequestExecutors;
import dev.bobbin.scheduler.Command.RevokeResults;
import dev.bobbin.scheduler.Command.SendStage;
import dev.bobbin.scheduler.Command.ShuffleLocations;
import dev.bobbin.scheduler.Command.Warn;
import dev.bobbin.scheduler.Event.CommitRequested;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskKilled;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import dev.bobbin.scheduler.Failure;
import dev.bobbin.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Translates between the scheduler and the executors. Owned by the event loop. */
final class Dispatcher {
    private final Backend backend;
    private final Executors executors;
    private final Jobs jobs;
    private final BlockDirectory blocks;

    /** Those of the last task that succeeded, which count if the scheduler goes on to deliver its result. */
    private byte[] updates = TaskTallies.NO_UPDATES;

    Dispatcher(Backend backend, Executors executors, Jobs jobs, BlockDirectory blocks) {
        this.backend = backend;
        this.executors = executors;
        this.jobs = jobs;
        this.blocks = blocks;
    }

    void receive(int executor, ToDriver message, Scheduler scheduler) {
        switch (message) {
            case Hello hello -> {
                executors.add(hello);
                scheduler.on(new ExecutorAdded(executor, hello.host(), hello.rack(), hello.cores()));
            }
            case Succeeded success -> {
                updates = success.updates();
                scheduler.on(
                        new TaskSucceeded(success.task(), success.runNanos(), success.checksum(), success.result()));
            }
            case Threw(long task, String summary, byte[] exception, boolean retryable) ->
                scheduler.on(new TaskFailed(task, new Failure(summary, exception), retryable));
            case InputUnreadable(long task, int stage, int source, String reason) ->
                scheduler.on(new FetchFailed(task, stage, source, reason));
            case Stopped(long task) -> scheduler.on(new TaskKilled(task));
            case Recalled(long[] tasks) -> scheduler.on(new TasksRecalled(executor, tasks));
            case MayCommit(long task) -> scheduler.on(new CommitRequested(task));
            case ToDriver.Printed _ -> throw new IllegalStateException("The backend shows what tasks print");
            case BlockNews news -> {
                if (executors.has(executor)) {
                    blocks.on(executor, news);
                }
            }
        }
    }

    void forget(int executor) {
        blocks.lose(executor);
        executors.remove(executor);
    }

    void carryOut(Command command) {
        switch (command) {
            case Launch(int executor, long task, int stage, int partition, int attempt) -> {
                var work = jobs.stage(stage);
                var route =
                        work.feed != null ? work.feed.launch(partition, executor, task) : work.routes.apply(partition);
                executors.send(executor, new RunTask(task, stage, attempt, route));
            }
            case Command.FailCall(int stage, int partition, Failure failure) ->
                requireNonNull(jobs.stage(stage).feed).end(partition, new Job.Ending.Failed(failure));
            case Deliver(int stage, int partition, byte[] result) -> jobs.deliver(stage, partition, result, updates);
            case SendStage(int executor, int stage, List<ShuffleLocations> inputs) -> {
                var work = jobs.stage(stage);
                executors.send(executor, new DefineStage(stage, work.code, withAddresses(inputs), work.properties));
            }
            case Recall(int executor, int count) -> executors.send(executor, new RecallTasks(count));
            case Kill(int executor, long task) -> executors.send(executor, new KillTask(task));
            case AnswerCommit(int executor, long task, boolean granted) ->
                executors.send(executor, new CommitAnswer(task, granted));
            case ForgetStage(int executor, int stage) -> executors.send(executor, new DropStage(stage));
            case DeleteShuffle(int executor, int stage) -> executors.send(executor, new DropBlocks(stage));
            case Dismiss(int executor, String _) -> {
                forget(executor);
                backend.dismiss(executor);
            }
            case RequestExecutors(int target, Map<String, Integer> preferred, Set<String> excluded) ->
                backend.request(new Demand(target, preferred, List.copyOf(excluded)));
            case RevokeResults(int job) -> jobs.revokeResults(job);
            case OutputChanged(int stage) -> {
                jobs.outputChanged(stage);
                blocks.discardWhatCameFrom(stage);
            }
            case FinishJob(int job) -> jobs.finish(job);
            case FailJob(int job, Failure failure) -> jobs.fail(job, failure);
            case Warn(String message) -> Console.say(message);
        }
    }

    private List<ShuffleInput> withAddresses(List<ShuffleLocations> inputs) {
        var addressed = new ArrayList<ShuffleInput>();
        for (var input : inputs) {
            var holders = Arrays.stream(input.executors())
                    .distinct()
                    .mapToObj(executors::peer)
                    .toList();
            addressed.add(new ShuffleInput(input.stage(), input.executors(), input.tasks(), holders));
        }
        return addressed;
    }
}
