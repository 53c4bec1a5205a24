package dev.bobbin.scheduler.simulation;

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
import dev.bobbin.scheduler.Command.Warn;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.JobAbandoned;
import dev.bobbin.scheduler.Event.ShuffleUnreachable;
import dev.bobbin.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** The real scheduler, driving simulated executors through a simulated cluster manager. One seed decides everything. */
final class Simulation {
    private static final long PATIENCE = 1800 * Scenario.SECOND;

    final Scenario scenario;
    final RandomGenerator random;
    final Timeline time = new Timeline();
    final List<Invariant> invariants = new ArrayList<>();
    /** Those that really are alive. */
    final SortedMap<Integer, SimulatedExecutor> executors = new TreeMap<>();
    /** For each successful task, which run of each random task its output derives from. */
    final Map<Long, Map<Long, Long>> provenance = new HashMap<>();

    private final Scheduler scheduler;
    private final Set<Integer> unfinishedJobs = new HashSet<>();
    private RequestExecutors demand = new RequestExecutors(0, Map.of(), Set.of());
    private int starting;
    private int lastExecutor;
    private long nextTurn = Long.MAX_VALUE;

    Simulation(Scenario scenario, RandomGenerator random) {
        this.scenario = scenario;
        this.random = random;
        scheduler = new Scheduler(scenario.policy(), random.nextLong(), time::now, this::obey);
    }

    void run() {
        for (var job : scenario.jobs()) {
            int id = job.submission().job();
            unfinishedJobs.add(id);
            time.at(job.submitAt(), () -> tell(job.submission()));
            if (job.cancelAt() >= 0) {
                time.at(job.cancelAt(), () -> {
                    unfinishedJobs.remove(id);
                    tell(new JobAbandoned(id));
                });
            }
        }
        for (int loss = 0; loss < scenario.hazards().losses(); loss++) {
            time.at(random.nextLong(4 * Scenario.SECOND), this::strikeAnExecutor);
        }
        turnAt(0);
        Invariant.require(time.runUntil(unfinishedJobs::isEmpty, PATIENCE), "every job ends", unfinishedJobs);

        scenario.stages().keySet().forEach(stage -> tell(new ShuffleUnreachable(stage)));
        time.runUntil(() -> false, Math.max(time.now(), 4 * Scenario.SECOND) + 4 * Scenario.SECOND);
        invariants.forEach(Invariant::settled);
    }

    /** Events that come close together share a turn, as in the driver. */
    void tell(Event event) {
        invariants.forEach(invariant -> invariant.told(event));
        scheduler.on(event);
        turnAt(time.now() + random.nextLong(20_000));
    }

    long delay() {
        return random.nextLong(1, scenario.maxDelayNanos());
    }

    /** Ends an executor. The broken connection and the reason reach the scheduler in either order. */
    void lose(SimulatedExecutor executor, Fault fault) {
        executors.remove(executor.id);
        executor.die();
        time.after(delay(), () -> tell(new ExecutorDisconnected(executor.id)));
        if (fault != Fault.UNKNOWN) {
            time.after(
                    random.nextBoolean() ? delay() : random.nextLong(Scenario.SECOND),
                    () -> tell(new ExecutorEnded(executor.id, fault, fault.name())));
        }
        supply();
    }

    private void turnAt(long when) {
        if (when < nextTurn) {
            nextTurn = when;
            time.at(when, () -> {
                if (nextTurn == when) {
                    nextTurn = Long.MAX_VALUE;
                    turnAt(time.now() + Math.max(1, scheduler.schedule()));
                }
            });
        }
    }

    private void obey(Command command) {
        invariants.forEach(invariant -> invariant.commanded(command));
        switch (command) {
            case Command.FailCall call -> throw new AssertionError("No job of calls was opened: " + call);
            case SendStage stage -> send(stage.executor(), command);
            case Launch launch -> send(launch.executor(), command);
            case Recall recall -> send(recall.executor(), command);
            case Kill kill -> send(kill.executor(), command);
            case AnswerCommit answer -> send(answer.executor(), command);
            case ForgetStage stage -> send(stage.executor(), command);
            case DeleteShuffle shuffle -> send(shuffle.executor(), command);
            case Dismiss dismissal -> {
                Optional.ofNullable(executors.remove(dismissal.executor())).ifPresent(SimulatedExecutor::die);
                supply();
            }
            case RequestExecutors request -> {
                demand = request;
                supply();
            }
            case FinishJob(int job) -> unfinishedJobs.remove(job);
            case FailJob failure -> unfinishedJobs.remove(failure.job());
            case Deliver _, RevokeResults _, Command.OutputChanged _, Warn _ -> {}
        }
    }

    private void send(int executor, Command command) {
        Optional.ofNullable(executors.get(executor)).ifPresent(alive -> alive.send(command));
    }

    private void supply() {
        for (; executors.size() + starting < demand.target(); starting++) {
            time.after(random.nextLong(300 * Scenario.MILLISECOND), () -> {
                starting--;
                int host = random.nextInt(scenario.hosts());
                if (executors.size() < demand.target()
                        && !demand.excludedHosts().contains(Scenario.hostName(host))) {
                    var executor = new SimulatedExecutor(++lastExecutor, host, this);
                    executors.put(executor.id, executor);
                    tell(new ExecutorAdded(
                            executor.id,
                            Scenario.hostName(host),
                            Scenario.rackName(host),
                            scenario.policy().allocation().executorCores()));
                }
                supply();
            });
        }
    }

    private void strikeAnExecutor() {
        if (!executors.isEmpty()) {
            var victim = List.copyOf(executors.values()).get(random.nextInt(executors.size()));
            var faults = List.of(Fault.values());
            lose(
                    victim,
                    scenario.hazards().onlyPreemption() ? Fault.CLUSTER : faults.get(random.nextInt(faults.size())));
        }
    }
}
