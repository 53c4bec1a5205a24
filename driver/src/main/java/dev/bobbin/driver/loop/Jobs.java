package dev.bobbin.driver.loop;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.TaskAbort;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Failure;
import dev.bobbin.scheduler.StagePlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The running jobs, and the stages that executors may be asked to run. Owned by the event loop. */
final class Jobs {
    /** More than enough to catch an unstable hash, however many map tasks there are. */
    private static final int MAX_KEY_SAMPLES = 64;

    private final long maxResultBytes;
    private final Map<Integer, Job> running = new LinkedHashMap<>();
    private final Map<Integer, Job> byResultStage = new HashMap<>();
    private final Map<Integer, StageWork> stages = new HashMap<>();
    /** Jobs that have ended but are not told so until their tasks have stopped, lest those write after the clean-up. */
    private final Map<Job, Job.Ending> settling = new LinkedHashMap<>();
    /** Jobs that were ended here, while the scheduler was in the middle of an event. */
    private final Queue<Integer> abandoned = new ArrayDeque<>();

    private int nextJob;

    Jobs(long maxResultBytes) {
        this.maxResultBytes = maxResultBytes;
    }

    JobSubmitted add(Job job) {
        job.id = nextJob++;
        running.put(job.id, job);
        byResultStage.put(job.resultStage(), job);
        var plans = new ArrayList<StagePlan>();
        for (var stage : job.stages) {
            stages.put(stage.plan().id(), stage);
            plans.add(stage.plan());
        }
        return new JobSubmitted(job.id, job.pool, plans, job.pure);
    }

    StageWork stage(int id) {
        return requireNonNull(stages.get(id));
    }

    void forgetStage(int id) {
        stages.remove(id);
    }

    void deliver(int stage, int partition, byte[] result) {
        var job = byResultStage.get(stage);
        if (job == null) {
            var samples = result.length == 0 || !stages.containsKey(stage)
                    ? null
                    : stage(stage).keySamples();
            if (samples != null && samples.size() < MAX_KEY_SAMPLES) {
                samples.add(result);
            }
            return;
        }
        job.results[partition] = result;
        job.resultBytes += result.length;
        if (job.resultBytes > maxResultBytes) {
            var reason = TaskAbort.resultTooLarge(
                    "The results of " + job.stages.getLast().plan().name(), job.resultBytes, maxResultBytes);
            abandon(job, new Job.Ending.Failed(Failure.of(String.valueOf(reason.getMessage()))));
        }
    }

    void revokeResults(int id) {
        Optional.ofNullable(running.get(id)).ifPresent(job -> job.resultBytes = 0);
    }

    void finish(int id) {
        Optional.ofNullable(running.get(id)).ifPresent(job -> end(job, new Job.Ending.Finished(job.results)));
    }

    void fail(int id, Failure failure) {
        Optional.ofNullable(running.get(id)).ifPresent(job -> end(job, new Job.Ending.Failed(failure)));
    }

    void abandonAll(Predicate<Job> chosen, Job.Ending ending) {
        running.values().stream().filter(chosen).toList().forEach(job -> abandon(job, ending));
    }

    /** Returns the next job that the scheduler has yet to hear was abandoned. */
    @Nullable
    Integer nextAbandoned() {
        return abandoned.poll();
    }

    void settle(IntPredicate stageIsStopping) {
        if (!settling.isEmpty()) {
            settling.forEach((job, ending) -> {
                if (!stageIsStopping.test(job.resultStage())) {
                    job.ending().complete(ending);
                }
            });
            settling.keySet().removeIf(job -> job.ending().isDone());
        }
    }

    private void abandon(Job job, Job.Ending ending) {
        abandoned.add(job.id);
        end(job, ending);
    }

    private void end(Job job, Job.Ending ending) {
        running.remove(job.id);
        byResultStage.remove(job.resultStage());
        stages.remove(job.resultStage());
        if (job.pure) {
            job.ending().complete(ending);
        } else {
            settling.put(job, ending);
        }
    }
}
