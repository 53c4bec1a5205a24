package dev.bobbin.scheduler;

import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stage and what has been computed of it. A map stage outlives its job, so that later jobs find its output. */
final class Stage {
    record Job(int id, String pool, boolean revocable, boolean ofCalls) {}

    final StagePlan plan;
    final List<Stage> parents;
    final Set<Stage> children = new LinkedHashSet<>();
    /** Null for a result stage. */
    final @Nullable MapOutputs outputs;
    /** Whose pool and priority its tasks get: the job of a result stage, else that of the child that wanted it. */
    Job job;

    /** Incomplete, and a running job is waiting for it. */
    boolean wanted;

    int wantingChildren;
    /** How often its tasks were thrown away because their input had changed, while it was wanted. */
    int restarts;
    /** Set once a result stage's job is over. */
    boolean retired;
    /** From when the stage could first run until it is no longer wanted. */
    @Nullable
    TaskSet tasks;

    /**
     * Only for the few partitions whose first attempt was not their only one. It lasts while the stage is wanted, and not
     * just as long as one task set, or a task that crashes executors could start its count afresh for ever.
     */
    final Map<Integer, TaskHistory> histories = new HashMap<>();

    private final BitSet done = new BitSet();
    private int doneCount;
    private int partitions;

    Stage(StagePlan plan, List<Stage> parents, Job job, boolean givesResults) {
        this.plan = plan;
        this.partitions = plan.partitions();
        this.parents = parents;
        this.job = job;
        this.outputs = givesResults ? null : new MapOutputs(plan.id(), plan.partitions());
    }

    TaskHistory history(int partition) {
        return histories.computeIfAbsent(partition, TaskHistory::new);
    }

    @Nullable
    TaskHistory historyIfAny(int partition) {
        return histories.isEmpty() ? null : histories.get(partition);
    }

    boolean givesResults() {
        return outputs == null;
    }

    boolean servesRunningJob() {
        return wantingChildren > 0;
    }

    boolean isComplete() {
        return doneCount == partitions;
    }

    int addPartition() {
        return partitions++;
    }

    int doneCount() {
        return doneCount;
    }

    boolean isDone(int partition) {
        return done.get(partition);
    }

    void setDone(int partition, boolean isDone) {
        if (done.get(partition) != isDone) {
            done.flip(partition);
            doneCount += isDone ? 1 : -1;
        }
    }

    void undoAll() {
        done.clear();
        doneCount = 0;
    }

    @Override
    public String toString() {
        return "stage " + plan.id() + " (" + plan.name() + ")";
    }
}
