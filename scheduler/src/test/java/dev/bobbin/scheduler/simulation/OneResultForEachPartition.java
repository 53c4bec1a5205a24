package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.Deliver;
import dev.bobbin.scheduler.Command.FailJob;
import dev.bobbin.scheduler.Command.FinishJob;
import dev.bobbin.scheduler.Command.RevokeResults;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.StagePlan;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A finished job has exactly one result for each partition, and all derive from the same run of each random task. */
final class OneResultForEachPartition implements Invariant {
    private final Simulation world;
    private final Map<Integer, StagePlan> resultStages = new HashMap<>();
    /** For the result stage of each running job, the task that gave each partition. */
    private final Map<Integer, Map<Integer, Long>> results = new HashMap<>();

    private final Set<Integer> irrevocable = new HashSet<>();

    OneResultForEachPartition(Simulation world) {
        this.world = world;
    }

    @Override
    public void told(Event event) {
        if (event instanceof JobSubmitted job) {
            resultStages.put(job.job(), job.stages().getLast());
            results.put(job.stages().getLast().id(), new HashMap<>());
            if (!job.revocable()) {
                irrevocable.add(job.job());
            }
        }
    }

    @Override
    public void commanded(Command command) {
        switch (command) {
            case Deliver(int stage, int partition, byte[] result)
            when results.containsKey(stage) ->
                Invariant.require(
                        results.get(stage)
                                        .put(partition, ByteBuffer.wrap(result).getLong())
                                == null,
                        "a partition is delivered once",
                        command);
            case RevokeResults(int job) -> {
                Invariant.require(!irrevocable.contains(job), "committed results are not taken back", command);
                results.get(resultStages.get(job).id()).clear();
            }
            case FinishJob(int job) -> check(resultStages.remove(job));
            case FailJob failure ->
                Invariant.require(resultStages.remove(failure.job()) != null, "a job ends once", command);
            default -> {}
        }
    }

    private void check(StagePlan stage) {
        var delivered = results.get(stage.id());
        Invariant.require(delivered.size() == stage.partitions(), "every partition is delivered", stage.id());
        var runs = new HashMap<Long, Long>();
        for (long task : delivered.values()) {
            world.provenance
                    .get(task)
                    .forEach((origin, run) -> Invariant.require(
                            runs.computeIfAbsent(origin, _ -> run).equals(run),
                            "results never mix two runs of a random task",
                            origin));
        }
    }
}
