package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.AnswerCommit;
import dev.bobbin.scheduler.Command.DeleteShuffle;
import dev.bobbin.scheduler.Command.ForgetStage;
import dev.bobbin.scheduler.Command.Kill;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.Recall;
import dev.bobbin.scheduler.Command.SendStage;
import dev.bobbin.scheduler.Command.ShuffleLocations;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.CommitRequested;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskKilled;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import dev.bobbin.scheduler.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Behaves as the real one does, over a link that keeps its order and delays each message at random. */
final class SimulatedExecutor {
    private record Task(Launch launch, List<ShuffleLocations> inputs) {}

    final int id;
    final int slots;
    final Map<Integer, List<ShuffleLocations>> definedStages = new HashMap<>();
    /** The stage of each task whose output is here. */
    final Map<Long, Integer> outputs = new HashMap<>();
    /** Since when each free core has been free, longest first. */
    final Deque<Long> idleSince = new ArrayDeque<>();

    private final int host;
    private final Simulation world;
    private final SequencedMap<Long, Task> queued = new LinkedHashMap<>();
    private final Map<Long, Task> running = new HashMap<>();
    private final Set<Long> killed = new HashSet<>();
    private long lastArrival;
    private long lastReport;
    private boolean alive = true;

    SimulatedExecutor(int id, int host, Simulation world) {
        this.id = id;
        this.host = host;
        this.world = world;
        var policy = world.scenario.policy();
        slots = policy.allocation().executorCores() / policy.taskCpus();
        idleSince.addAll(Collections.nCopies(slots, world.time.now()));
    }

    int load() {
        return running.size() + queued.size();
    }

    void die() {
        alive = false;
    }

    void send(Command command) {
        lastArrival = Math.max(lastArrival, world.time.now() + world.delay());
        whileAlive(lastArrival, () -> handle(command));
    }

    private void handle(Command command) {
        switch (command) {
            case SendStage stage -> definedStages.put(stage.stage(), stage.inputs());
            case ForgetStage stage -> definedStages.remove(stage.stage());
            case DeleteShuffle shuffle -> outputs.values().removeIf(stage -> stage == shuffle.stage());
            case Launch launch -> {
                Invariant.require(
                        definedStages.containsKey(launch.stage()), "a stage is sent before its tasks", launch);
                queued.put(launch.task(), new Task(launch, definedStages.get(launch.stage())));
                startQueued();
            }
            case Recall recall ->
                report(new TasksRecalled(
                        id,
                        LongStream.range(0, Math.min(recall.count(), queued.size()))
                                .map(_ -> queued.pollLastEntry().getKey())
                                .toArray()));
            case Kill kill -> kill(kill.task());
            case AnswerCommit answer -> {
                if (answer.granted()) {
                    whileAlive(world.time.now() + world.delay(), () -> succeed(answer.task()));
                } else {
                    end(answer.task(), new TaskKilled(answer.task()));
                }
            }
            default -> throw new AssertionError("Not for an executor: " + command);
        }
    }

    private void kill(long task) {
        killed.add(task);
        if (queued.remove(task) != null) {
            report(new TaskKilled(task));
        } else if (running.containsKey(task) && happens(world.scenario.hazards().ignoresKill())) {
            // From here on it holds its core for ever.
            running.put(-task - 1, running.remove(task));
        } else {
            end(task, new TaskKilled(task));
        }
    }

    private void startQueued() {
        while (running.size() < slots && !queued.isEmpty()) {
            var task = queued.pollFirstEntry().getValue();
            var launch = task.launch();
            world.invariants.forEach(invariant -> invariant.started(this, launch));
            running.put(launch.task(), task);
            idleSince.removeFirst();
            whileAlive(world.time.now() + workOf(task).runNanos()[launch.partition()], () -> finish(task));
        }
    }

    private void finish(Task task) {
        var launch = task.launch();
        if (!running.containsKey(launch.task())) {
            return;
        }
        var hazards = world.scenario.hazards();
        var failure = readInputs(task);
        if (failure.isPresent()) {
            end(launch.task(), failure.get());
        } else if (launch.partition() == workOf(task).poisonedPartition() && launch.stage() % 2 == 0) {
            world.lose(this, Fault.APPLICATION);
        } else if (launch.partition() == workOf(task).poisonedPartition()
                || host == hazards.brokenHost()
                || happens(hazards.failure())) {
            end(launch.task(), new TaskFailed(launch.task(), Failure.of("thrown"), true));
        } else if (workOf(task).commits()) {
            report(new CommitRequested(launch.task()));
        } else {
            succeed(launch.task());
        }
    }

    private Optional<Event> readInputs(Task task) {
        var launch = task.launch();
        var derivedFrom = new HashMap<Long, Long>();
        for (var input : task.inputs()) {
            int damaged =
                    input.tasks().length > 0 && happens(world.scenario.hazards().damagedInput())
                            ? world.random.nextInt(input.tasks().length)
                            : -1;
            for (int map = 0; map < input.tasks().length; map++) {
                var source = world.executors.get(input.executors()[map]);
                if (source != null && map == damaged) {
                    source.outputs.remove(input.tasks()[map]);
                }
                if (source == null || !source.outputs.containsKey(input.tasks()[map])) {
                    return Optional.of(
                            new FetchFailed(launch.task(), input.stage(), input.executors()[map], "missing"));
                }
                // One partition in a few speaks for the rest, which keeps the simulation quick.
                if (map < 3) {
                    derivedFrom.putAll(world.provenance.get(input.tasks()[map]));
                }
            }
        }
        if (workOf(task).random() && launch.partition() < 3) {
            derivedFrom.put(1000L * launch.stage() + launch.partition(), launch.task());
        }
        world.provenance.put(launch.task(), derivedFrom);
        return Optional.empty();
    }

    private void succeed(long id) {
        var task = running.get(id);
        if (task != null) {
            var launch = task.launch();
            if (world.scenario.jobs().stream()
                    .noneMatch(job -> job.submission().stages().getLast().id() == launch.stage())) {
                outputs.put(id, launch.stage());
            }
            long checksum = new TreeMap<>(world.provenance.get(id)).toString().hashCode();
            end(
                    id,
                    new TaskSucceeded(
                            id,
                            workOf(task).runNanos()[launch.partition()],
                            checksum,
                            ByteBuffer.allocate(8).putLong(id).array()));
        }
    }

    private void end(long task, Event outcome) {
        if (running.remove(task) != null) {
            idleSince.addLast(world.time.now());
            report(killed.contains(task) ? new TaskKilled(task) : outcome);
            startQueued();
        }
    }

    /** A report that is still on its way when the executor dies is lost. */
    private void report(Event event) {
        lastReport = Math.max(lastReport, world.time.now() + world.delay());
        whileAlive(lastReport, () -> world.tell(event));
    }

    private void whileAlive(long when, Runnable action) {
        world.time.at(when, () -> {
            if (alive) {
                action.run();
            }
        });
    }

    private Scenario.Work workOf(Task task) {
        return world.scenario.stages().get(task.launch().stage());
    }

    private boolean happens(double chance) {
        return chance > 0 && world.random.nextDouble() < chance;
    }
}
