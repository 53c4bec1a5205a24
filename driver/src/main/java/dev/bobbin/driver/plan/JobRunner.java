package dev.bobbin.driver.plan;

import dev.bobbin.BobbinException;
import dev.bobbin.JobCancelledException;
import dev.bobbin.common.Threads;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.protocol.JobProperties;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.driver.loop.StageWork;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.scheduler.Failure;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs jobs for the program's threads, and waits for them. */
public final class JobRunner {
    /**
     * Each task's packed result.
     *
     * @param version greater than that of an earlier job on the dataset only if its shuffles have changed since
     */
    public record Results(byte[][] packed, long version) {}

    /** An action that runs on another thread than the one that asked for it. */
    private record Detached(String site, CompletableFuture<Boolean> submitted) {}

    private static final ScopedValue<Detached> DETACHED = ScopedValue.newInstance();

    private final Environment environment;
    private final EventLoop loop;
    private final Planner planner;
    private final LocalProperties properties;
    private final Checkpoints checkpoints;
    private final Reclaimer reclaimer;

    public JobRunner(
            Environment environment,
            EventLoop loop,
            Planner planner,
            LocalProperties properties,
            Checkpoints checkpoints,
            Reclaimer reclaimer) {
        this.environment = environment;
        this.loop = loop;
        this.planner = planner;
        this.properties = properties;
        this.checkpoints = checkpoints;
        this.reclaimer = reclaimer;
    }

    /** Names what the program is asking for, such as {@code count at WordCount.java:12}. */
    public String site() {
        return DETACHED.isBound()
                ? DETACHED.get().site()
                : properties.get(JobProperties.CALL_SITE).orElseGet(CallSite::find);
    }

    /** Computes the chosen partitions, or all. */
    public Results run(String site, Node node, Terminal<?> terminal, Job.Purpose purpose, int @Nullable [] chosen) {
        checkpoints.writeThoseBehind(
                node,
                (marked, writer) -> runPlan(
                        planner.plan(marked, writer, "the checkpoint of " + marked.site, null), Job.Purpose.EFFECTS));
        return runPlan(planner.plan(node, terminal, site, chosen), purpose);
    }

    /** Returns once the action's job is under way, so that it can be cancelled and has copied its functions. */
    public <R extends @Nullable Object> CompletableFuture<R> detach(Supplier<R> action) {
        var result = new CompletableFuture<R>();
        var detached = new Detached(site(), new CompletableFuture<>());
        var thread = Threads.startVirtual(
                "action",
                () -> ScopedValue.where(DETACHED, detached).run(() -> {
                    try {
                        result.complete(action.get());
                    } catch (RuntimeException | Error e) {
                        result.completeExceptionally(e);
                    } finally {
                        detached.submitted().complete(true);
                    }
                }));
        var _ = result.whenComplete((_, _) -> {
            if (!thread.equals(Thread.currentThread())) {
                thread.interrupt();
            }
        });
        detached.submitted().join();
        return result;
    }

    private Results runPlan(Planner.Plan plan, Job.Purpose purpose) {
        var stages = new ArrayList<StageWork>();
        plan.stages().forEach(stage -> stages.add(stage.work()));
        var job = new Job(stages, purpose, properties.forJob());
        try {
            loop.submit(job);
            if (DETACHED.isBound()) {
                DETACHED.get().submitted().complete(true);
            }
            byte[][] results = resultsOf(job);
            loop.totals().applyWaiting();
            plan.shuffles().forEach(shuffle -> shuffle.verifyKeys(environment.codecs()));
            long version = 0;
            for (var stage : stages) {
                version = Math.max(version, stage.changedAt());
            }
            return new Results(results, version);
        } finally {
            reclaimer.jobEnded();
            // Its shuffles, caches and broadcasts are deleted once nothing can reach them.
            Reference.reachabilityFence(plan);
        }
    }

    private byte[][] resultsOf(Job job) {
        Job.Ending ending;
        try {
            ending = job.ending().get();
        } catch (InterruptedException | ExecutionException _) {
            loop.cancel(job::equals, "its thread was interrupted");
            ending = job.ending().join();
            Thread.currentThread().interrupt();
        }
        // Made here, so that the stack is the caller's.
        return switch (ending) {
            case Job.Ending.Finished(byte[][] results) -> results;
            case Job.Ending.Cancelled(String reason) ->
                throw new JobCancelledException(job + " was cancelled: " + reason + ".");
            case Job.Ending.Failed(Failure failure) -> {
                Submission.current()
                        .ifPresent(submission -> submission.firstFailure().complete(failure.message()));
                throw new BobbinException(
                        failure.message(), Closures.readException(failure.exception(), environment.loader()));
            }
        };
    }
}
