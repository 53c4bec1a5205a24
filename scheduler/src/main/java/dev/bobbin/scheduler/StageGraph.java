package dev.bobbin.scheduler;

import static java.util.Objects.requireNonNull;

import dev.bobbin.scheduler.Command.DeleteShuffle;
import dev.bobbin.scheduler.Command.Deliver;
import dev.bobbin.scheduler.Command.FailJob;
import dev.bobbin.scheduler.Command.FinishJob;
import dev.bobbin.scheduler.Command.RevokeResults;
import dev.bobbin.scheduler.Command.ShuffleLocations;
import dev.bobbin.scheduler.Event.JobSubmitted;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Keeps one rule true: a stage has tasks to run exactly when a job wants it and its parents are complete. Recovery is
 * no special case: lost output makes a stage incomplete, which pauses its children and makes it wanted again.
 */
final class StageGraph {
    /** Killing stale tasks can cost an executor, whose output then changes again. This ends such a spiral. */
    private static final int MAX_RESTARTS = 20;

    private final TaskScheduler scheduler;
    private final Outbox outbox;
    private final Map<Integer, Stage> mapStages = new HashMap<>();
    private final Map<Integer, Stage> resultStagesByJob = new HashMap<>();

    StageGraph(TaskScheduler scheduler, Outbox outbox) {
        this.scheduler = scheduler;
        this.outbox = outbox;
    }

    void submit(JobSubmitted submitted, boolean ofCalls) {
        var job = new Stage.Job(submitted.job(), submitted.pool(), submitted.revocable(), ofCalls);
        var plans = submitted.stages();
        for (var plan : plans.subList(0, plans.size() - 1)) {
            if (!mapStages.containsKey(plan.id())) {
                mapStages.put(plan.id(), link(plan, job, false));
            }
        }
        var result = link(plans.getLast(), job, true);
        resultStagesByJob.put(job.id(), result);
        completenessChanged(result);
    }

    void addCall(int job) {
        var stage = requireNonNull(resultStagesByJob.get(job));
        scheduler.putBack(requireNonNull(stage.tasks), stage.addPartition());
    }

    void abandon(int job) {
        var result = resultStagesByJob.remove(job);
        if (result != null) {
            result.retired = true;
            reconcile(List.of(result));
            unlink(result);
        }
    }

    void deleteShuffle(int id) {
        var stage = mapStages.remove(id);
        if (stage == null) {
            return;
        }
        unlink(stage);
        for (var holder : requireNonNull(stage.outputs).holders) {
            holder.outputs.remove(stage);
            if (holder.alive) {
                outbox.send(new DeleteShuffle(holder.id, id));
            }
        }
    }

    void partitionDone(Attempt attempt, long checksum, byte[] result) {
        var stage = attempt.set.stage;
        stage.setDone(attempt.partition, true);
        outbox.send(new Deliver(stage.plan.id(), attempt.partition, result));
        if (stage.outputs != null) {
            attempt.worker.outputs.add(stage);
            if (stage.outputs.replace(attempt, checksum)) {
                discardWorkBasedOn(stage);
                outbox.send(new Command.OutputChanged(stage.plan.id()));
            }
        }
        if (stage.isComplete()) {
            completenessChanged(stage);
        }
    }

    void loseOutputsOf(Worker worker) {
        var stages = List.copyOf(worker.outputs);
        worker.outputs.clear();
        for (var stage : stages) {
            var outputs = requireNonNull(stage.outputs);
            outputs.holders.remove(worker);
            lose(stage, partition -> outputs.executorOf(partition) == worker.id);
        }
    }

    /** Forgets what a task was told to find on {@code source}, unless it has been recomputed since. */
    boolean loseUnreadableOutputs(ShuffleLocations told, int source) {
        var stage = mapStages.get(told.stage());
        if (stage == null) {
            return false;
        }
        var outputs = requireNonNull(stage.outputs);
        return lose(
                stage,
                partition ->
                        told.executors()[partition] == source && told.tasks()[partition] == outputs.taskOf(partition));
    }

    /** The task will not be tried again. */
    void giveUp(Attempt attempt, Failure failure) {
        var stage = attempt.set.stage;
        if (!stage.job.ofCalls()) {
            fail(stage, failure);
        } else if (!stage.retired) {
            stage.setDone(attempt.partition, true);
            outbox.send(new Command.FailCall(stage.plan.id(), attempt.partition, failure));
            completenessChanged(stage);
        }
    }

    /** Fails every job that is waiting for the stage. */
    void fail(Stage failed, Failure failure) {
        for (var stage : withDescendants(failed, child -> child.wanted)) {
            if (stage.givesResults()) {
                abandon(stage.job.id());
                outbox.send(new FailJob(stage.job.id(), failure));
            }
        }
    }

    private boolean lose(Stage stage, IntPredicate lost) {
        int doneBefore = stage.doneCount();
        for (int partition = 0; partition < stage.plan.partitions(); partition++) {
            if (stage.isDone(partition) && lost.test(partition)) {
                stage.setDone(partition, false);
                if (stage.tasks != null) {
                    scheduler.putBack(stage.tasks, partition);
                }
            }
        }
        if (stage.doneCount() == doneBefore) {
            return false;
        }
        completenessChanged(stage);
        return true;
    }

    /** A rerun gave other output, so a mix of old and new readers could lose or double records. */
    private void discardWorkBasedOn(Stage changed) {
        var stale = withDescendants(changed, _ -> true);
        stale.remove(changed);
        for (var stage : stale) {
            boolean handedOver = stage.doneCount() > 0 || (stage.tasks != null && stage.tasks.everCommitted);
            if (stage.givesResults() && handedOver && !stage.job.revocable()) {
                fail(stage, Failure.of("""
                        Part of %s was lost and came out differently when computed again, after this job had \
                        committed results based on the first version. Run the job again, or make its functions \
                        deterministic.""".formatted(changed)));
                continue;
            }
            if (stage.tasks != null && ++stage.restarts > MAX_RESTARTS) {
                fail(
                        stage,
                        Failure.of(
                                "Lost parts of %s came out differently %d times, and each time %s had to start again. Make its functions deterministic."
                                        .formatted(changed, MAX_RESTARTS, stage)));
            }
            if (stage.givesResults() && stage.doneCount() > 0 && !stage.retired) {
                outbox.send(new RevokeResults(stage.job.id()));
            }
            stage.undoAll();
            closeTasks(stage);
            if (stage.outputs != null) {
                stage.outputs.holders.forEach(holder -> holder.outputs.remove(stage));
            }
        }
        reconcile(stale);
    }

    private void completenessChanged(Stage stage) {
        if (stage.givesResults() && stage.isComplete()) {
            abandon(stage.job.id());
            outbox.send(new FinishJob(stage.job.id()));
            return;
        }
        var affected = new ArrayList<Stage>();
        affected.add(stage);
        affected.addAll(stage.children);
        reconcile(affected);
    }

    // A work list and not recursion, as a plan may be thousands of stages deep.
    private void reconcile(Collection<Stage> changed) {
        var work = new ArrayDeque<>(changed);
        while (!work.isEmpty()) {
            var stage = work.remove();
            boolean wanted = !stage.isComplete() && (stage.givesResults() ? !stage.retired : stage.servesRunningJob());
            if (wanted != stage.wanted) {
                stage.wanted = wanted;
                for (var parent : stage.parents) {
                    if (wanted && parent.wantingChildren == 0) {
                        parent.job = stage.job;
                    }
                    parent.wantingChildren += wanted ? 1 : -1;
                    work.add(parent);
                }
            }
            if (!wanted) {
                closeTasks(stage);
                stage.histories.clear();
                stage.restarts = 0;
            } else if (hasItsInput(stage)) {
                if (stage.tasks == null) {
                    stage.tasks = scheduler.open(stage);
                }
                scheduler.resume(stage.tasks);
            } else if (stage.tasks != null) {
                scheduler.pause(stage.tasks);
            }
        }
    }

    private static boolean hasItsInput(Stage stage) {
        for (var parent : stage.parents) {
            if (!parent.isComplete()) {
                return false;
            }
        }
        return true;
    }

    private void closeTasks(Stage stage) {
        if (stage.tasks != null) {
            scheduler.close(stage.tasks);
            stage.tasks = null;
        }
    }

    private Stage link(StagePlan plan, Stage.Job job, boolean givesResults) {
        var parents = new ArrayList<Stage>();
        plan.parents().forEach(id -> parents.add(requireNonNull(mapStages.get(id))));
        var stage = new Stage(plan, parents, job, givesResults);
        parents.forEach(parent -> parent.children.add(stage));
        return stage;
    }

    private static void unlink(Stage stage) {
        stage.parents.forEach(parent -> parent.children.remove(stage));
    }

    private static Set<Stage> withDescendants(Stage root, Predicate<Stage> follow) {
        var found = new LinkedHashSet<>(List.of(root));
        var work = new ArrayDeque<>(found);
        while (!work.isEmpty()) {
            for (var child : work.remove().children) {
                if (follow.test(child) && found.add(child)) {
                    work.add(child);
                }
            }
        }
        return found;
    }
}
