package dev.bobbin.scheduler.simulation;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.Deliver;
import dev.bobbin.scheduler.Command.Dismiss;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.Warn;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Event.TaskFailed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Judged in hindsight: when a task starts, no core that it could have used has been idle, since the task was ready, for
 * longer than a few recalls and its wait for locality take.
 */
final class NoIdleCore implements Invariant {
    private final Simulation world;
    private final Outstanding outstanding;
    /** The last time that each stage may have become ready: its job came, or a parent's task ended. */
    private final Map<Integer, Long> readyAt = new HashMap<>();
    /** Tasks that have run before steer clear of some executors, and executors that fail are shunned. */
    private final Set<List<Integer>> tried = new HashSet<>();

    private final Set<Integer> failingExecutors = new HashSet<>();
    private long lastUpset;
    private boolean excluding;

    NoIdleCore(Simulation world, Outstanding outstanding) {
        this.world = world;
        this.outstanding = outstanding;
    }

    @Override
    public void told(Event event) {
        switch (event) {
            case JobSubmitted job -> job.stages().forEach(stage -> readyAt.put(stage.id(), world.time.now()));
            case ExecutorDisconnected _, ExecutorEnded _, FetchFailed _ -> lastUpset = world.time.now();
            case TaskFailed failure
            when outstanding.attempts.containsKey(failure.task()) ->
                failingExecutors.add(outstanding.attempts.get(failure.task()).executor());
            default -> {}
        }
    }

    @Override
    public void commanded(Command command) {
        switch (command) {
            case Deliver delivery ->
                world.scenario.stages().forEach((id, work) -> {
                    if (work.plan().parents().contains(delivery.stage())) {
                        readyAt.put(id, world.time.now());
                    }
                });
            case Dismiss _ -> lastUpset = world.time.now();
            case Warn(String message) -> excluding |= message.startsWith("Excluding host");
            default -> {}
        }
    }

    @Override
    public void started(SimulatedExecutor executor, Launch task) {
        boolean undetectedLoss = !world.executors.keySet().containsAll(outstanding.liveExecutors);
        if (!tried.add(List.of(task.stage(), task.partition()))
                || excluding
                || undetectedLoss
                || outstanding.killed.contains(task.task())) {
            return;
        }
        var preferences =
                world.scenario.stages().get(task.stage()).plan().preferences().get();
        long localityWait = preferences.isEmpty()
                ? 0
                : Math.min(
                        300 * Scenario.MILLISECOND,
                        10 * preferences.get(task.partition()).inputBytes());
        long allowance = 12 * (world.scenario.maxDelayNanos() + 20_000) + localityWait;
        for (var other : world.executors.values()) {
            long idle = world.time.now()
                    - Math.max(
                            requireNonNullElse(other.idleSince.peekFirst(), Long.MAX_VALUE),
                            Math.max(readyAt.get(task.stage()), lastUpset));
            Invariant.require(
                    idle <= allowance || failingExecutors.contains(other.id),
                    "no core idles beside a task that may run on it",
                    "executor " + other.id + " for " + idle + " ns before " + task);
        }
    }
}
