package dev.bobbin.driver.loop;

import static java.util.Objects.requireNonNull;

import dev.bobbin.JobStatus;
import dev.bobbin.common.protocol.JobProperties;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.shared.Totals;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.JobAbandoned;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Failure;
import dev.bobbin.scheduler.StagePlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The running jobs, and the stages that executors may be asked to run. Owned by the event loop. */
final class Jobs {
    private static final String DEFAULT_POOL = "default";
    private static final int REMEMBERED = 100;

    private final long maxResultBytes;
    private final Totals totals;
    private final Consumer<Event> scheduler;
    private final Map<Integer, Job> running = new LinkedHashMap<>();
    private final Map<Integer, Job> byResultStage = new HashMap<>();
    private final Map<Integer, StageWork> stages = new HashMap<>();
    /** Jobs that have ended but are not told so until their tasks have stopped, lest those write after the clean-up. */
    private final Map<Job, Job.Ending> settling = new LinkedHashMap<>();

    private final Queue<JobStatus> ended = new ArrayDeque<>();
    private int nextJob;
    private long changes;

    /** The scheduler is told of jobs that end here, once it has finished with the event in hand. */
    Jobs(long maxResultBytes, Totals totals, Consumer<Event> scheduler) {
        this.maxResultBytes = maxResultBytes;
        this.totals = totals;
        this.scheduler = scheduler;
    }

    JobSubmitted add(Job job) {
        job.id = nextJob++;
        running.put(job.id, job);
        byResultStage.put(job.resultStage(), job);
        var plans = new ArrayList<StagePlan>();
        for (var stage : job.stages) {
            stages.put(stage.plan.id(), stage);
            stage.properties = job.properties;
            plans.add(stage.plan);
        }
        return new JobSubmitted(
                job.id,
                job.properties.getOrDefault(JobProperties.POOL, DEFAULT_POOL),
                plans,
                job.purpose != Job.Purpose.EFFECTS);
    }

    List<JobStatus> statuses() {
        return Stream.concat(ended.stream(), running.values().stream().map(job -> job.status(JobStatus.State.RUNNING)))
                .sorted(Comparator.comparingInt(JobStatus::id))
                .toList();
    }

    boolean isRunning(Job job) {
        return running.containsKey(job.id);
    }

    void outputChanged(int stage) {
        stage(stage).changed(++changes);
    }

    StageWork stage(int id) {
        return requireNonNull(stages.get(id));
    }

    void forgetStage(int id) {
        stages.remove(id);
    }

    void deliver(int stage, int partition, byte[] result, byte[] updates) {
        var work = stages.get(stage);
        if (work == null) {
            return;
        }
        var job = byResultStage.get(stage);
        if (work.deliver(partition) && (job == null || job.purpose != Job.Purpose.SURVEY)) {
            totals.add(updates);
        }
        if (work.feed != null) {
            work.feed.end(partition, new Job.Ending.Finished(new byte[][] {result}));
            return;
        }
        if (job == null) {
            var _ = result.length > 0 && work.keySamples().offer(result);
            return;
        }
        job.results[partition] = result;
        job.resultBytes += result.length;
        if (job.resultBytes > maxResultBytes) {
            var reason = TaskAbort.resultTooLarge("The results of " + job.name(), job.resultBytes, maxResultBytes);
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
        scheduler.accept(new JobAbandoned(job.id));
        end(job, ending);
    }

    private void end(Job job, Job.Ending ending) {
        running.remove(job.id);
        byResultStage.remove(job.resultStage());
        stages.remove(job.resultStage());
        ended.add(job.status(
                switch (ending) {
                    case Job.Ending.Finished _ -> JobStatus.State.SUCCEEDED;
                    case Job.Ending.Failed _ -> JobStatus.State.FAILED;
                    case Job.Ending.Cancelled _ -> JobStatus.State.CANCELLED;
                }));
        if (ended.size() > REMEMBERED) {
            ended.remove();
        }
        if (job.purpose != Job.Purpose.EFFECTS) {
            job.ending().complete(ending);
        } else {
            settling.put(job, ending);
        }
    }
}
