package dev.bobbin.benchmarks.workload;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.Deliver;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.Recall;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import dev.bobbin.scheduler.Policy;
import dev.bobbin.scheduler.Scheduler;
import dev.bobbin.scheduler.StagePlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;

/** The real scheduler's cost for each task of one stage, on executors that exist only as a queue of launches. */
public final class SchedulerScale {
    private static final int CORES = 4;
    private static final int REPORTS_PER_TURN = 16;
    private static final int TASKS_TIMED = 3_000_000;
    private static final byte[] RESULT = {};

    private final Queue<Event> inFlight = new ArrayDeque<>();
    private final Scheduler scheduler;
    private final long taskNanos;
    private long now;
    private long delivered;

    private SchedulerScale(int executors, long taskNanos) {
        this.taskNanos = taskNanos;
        var wait = Duration.ofSeconds(3);
        var policy = new Policy(
                1,
                4,
                4,
                wait,
                new Policy.Sharing(Policy.Order.FIFO, Map.of()),
                new Policy.LocalityWaits(wait, wait, wait),
                new Policy.Exclusion(Policy.Strictness.LENIENT, wait, wait),
                Optional.empty(),
                Policy.Allocation.fixed(executors, CORES));
        scheduler = new Scheduler(policy, 1, () -> now, this::obey);
        for (int executor = 1; executor <= executors; executor++) {
            scheduler.on(new ExecutorAdded(executor, "host" + executor, "rack" + executor / 40, CORES));
        }
    }

    /** The arguments are "executors,tasks,milliseconds of a task" and a file for the result. */
    public static void main(String[] args) throws IOException {
        var size = Arrays.stream(args[1].split(",")).mapToInt(Integer::parseInt).toArray();
        int stages = Math.ceilDiv(TASKS_TIMED, size[1]);
        var cluster = new SchedulerScale(size[0], Duration.ofMillis(size[2]).toNanos());
        cluster.runStages(0, stages, size[1]);
        long start = System.nanoTime();
        cluster.runStages(stages, stages, size[1]);
        double nanosPerTask = (double) (System.nanoTime() - start) / stages / size[1];
        Files.writeString(
                Path.of(args[2]), Workloads.RESULT + (cluster.delivered - 2L * stages * size[1]) + " " + nanosPerTask);
    }

    private void runStages(int first, int count, int tasks) {
        for (int id = first; id < first + count; id++) {
            scheduler.on(
                    new JobSubmitted(id, "", List.of(new StagePlan(id, "stage", tasks, List.of(), List::of)), true));
            scheduler.schedule();
            while (!inFlight.isEmpty()) {
                for (int i = 0; i < REPORTS_PER_TURN && !inFlight.isEmpty(); i++) {
                    now += 1000;
                    scheduler.on(inFlight.remove());
                }
                scheduler.schedule();
            }
        }
    }

    private void obey(Command command) {
        if (command instanceof Launch launch) {
            inFlight.add(new TaskSucceeded(launch.task(), taskNanos, 0, RESULT));
        } else if (command instanceof Recall recall) {
            // The reports of all its tasks are ahead of this answer.
            inFlight.add(new TasksRecalled(recall.executor(), new long[0]));
        } else if (command instanceof Deliver) {
            delivered++;
        }
    }
}
