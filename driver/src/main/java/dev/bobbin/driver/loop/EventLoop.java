package dev.bobbin.driver.loop;

import dev.bobbin.ExecutorStatus;
import dev.bobbin.JobStatus;
import dev.bobbin.common.Mailbox;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToExecutor.AddFile;
import dev.bobbin.common.protocol.ToExecutor.DefineClass;
import dev.bobbin.driver.backend.Backend;
import dev.bobbin.driver.backend.BackendEvents;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.shared.Totals;
import dev.bobbin.engine.task.Workshop;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.ShuffleUnreachable;
import dev.bobbin.scheduler.Failure;
import dev.bobbin.scheduler.Policy;
import dev.bobbin.scheduler.Preference;
import dev.bobbin.scheduler.Scheduler;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns the scheduler. Other threads post to it; each turn takes all that is waiting, schedules once,
 * and sends each executor one batch.
 */
public final class EventLoop implements BackendEvents {
    private static final Job.Ending CLOSED = new Job.Ending.Cancelled("Bobbin was closed");

    private final Mailbox<Runnable> mailbox = new Mailbox<>();
    private final Backend backend;
    private final Jobs jobs;
    private final Totals totals;
    private final Executors executors;
    private final BlockDirectory blocks;
    private final Dispatcher dispatcher;
    private final Feeds feeds;
    private final UserClassLoader loader;
    private int classesAnnounced;

    /** Events that arose while the scheduler was in the middle of another. */
    private final Queue<Event> followUps = new ArrayDeque<>();

    private final Scheduler scheduler;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    private long now = System.nanoTime();
    /** Once set, how every job ends. */
    private volatile Job.@Nullable Ending doom;

    private EventLoop(Policy policy, Backend backend, Environment environment) {
        this.backend = backend;
        totals = new Totals(environment.codecs());
        jobs = new Jobs(Workshop.resultLimit(environment.settings()), totals, followUps::add);
        executors = new Executors(backend);
        blocks = new BlockDirectory(executors, totals, followUps::add);
        dispatcher = new Dispatcher(backend, executors, jobs, blocks);
        feeds = new Feeds(jobs, executors, environment.codecs().pack(List.of()));
        loader = environment.loader();
        scheduler = new Scheduler(policy, now, () -> now, dispatcher::carryOut);
    }

    public static EventLoop start(Policy policy, Backend backend, Environment environment) {
        var loop = new EventLoop(policy, backend, environment);
        backend.start(loop);
        Threads.start("scheduler", loop::run);
        return loop;
    }

    public void submit(Job job) {
        boolean accepted = mailbox.put(() -> {
            if (doom == null) {
                job.stages.forEach(stage -> stage.cacheSources.forEach(blocks::addSources));
                scheduler.on(jobs.add(job));
            } else {
                job.ending().complete(doom);
            }
        });
        if (!accepted) {
            throw new IllegalStateException("This Bobbin is closed. Run the action before close(), or start another.");
        }
    }

    public void cancel(Predicate<Job> chosen, String reason) {
        mailbox.put(() -> jobs.abandonAll(chosen, new Job.Ending.Cancelled(reason)));
    }

    /** Returns false if this is closed. */
    public boolean submit(Call call, Supplier<StageWork> newStage) {
        return mailbox.put(() -> {
            if (doom == null) {
                scheduler.on(feeds.add(call, newStage));
            } else {
                call.end(doom);
            }
        });
    }

    public void cancel(Call call, boolean interrupt) {
        mailbox.put(() -> feeds.cancel(call, interrupt));
    }

    public void forgetShuffle(int stage) {
        mailbox.put(() -> {
            scheduler.on(new ShuffleUnreachable(stage));
            jobs.forgetStage(stage);
        });
    }

    public Totals totals() {
        return totals;
    }

    public void addCache(int id) {
        mailbox.put(() -> blocks.addCache(id));
    }

    public void addBroadcast(int id, byte[] content) {
        mailbox.put(() -> blocks.addBroadcast(id, content));
    }

    /** Frees the executors' copies of a broadcast. */
    public void withdraw(int broadcast) {
        mailbox.put(() -> blocks.withdraw(broadcast));
    }

    /** Ends a cache or a broadcast. */
    public void removeBlocks(int owner) {
        mailbox.put(() -> blocks.remove(owner));
    }

    public void announce(AddFile file) {
        mailbox.put(() -> executors.announce(file));
    }

    /** Where a cached partition lies, if anywhere. Only the loop's own thread may ask. */
    public @Nullable Preference cachedAt(int cache, int partition) {
        return blocks.preference(cache, partition);
    }

    public List<JobStatus> statuses() {
        return ask(jobs::statuses);
    }

    public List<ExecutorStatus> executors() {
        return ask(() -> doom == null ? executors.statuses() : List.of());
    }

    private <T> T ask(Supplier<T> question) {
        var answer = new CompletableFuture<T>();
        return mailbox.put(() -> answer.complete(question.get()))
                ? answer.join()
                : stopped.thenApply(_ -> question.get()).join();
    }

    /** Cancels the jobs, stops the executors and waits for both. */
    public void close() {
        mailbox.put(() -> endAllJobs(CLOSED));
        mailbox.close();
        stopped.join();
    }

    @Override
    public void received(int executor, ToDriver message) {
        mailbox.put(() -> dispatcher.receive(executor, message, scheduler));
    }

    @Override
    public void disconnected(int executor) {
        mailbox.put(() -> {
            scheduler.on(new ExecutorDisconnected(executor));
            dispatcher.forget(executor);
        });
    }

    @Override
    public void ended(int executor, Fault fault, String reason) {
        mailbox.put(() -> {
            scheduler.on(new ExecutorEnded(executor, fault, reason));
            dispatcher.forget(executor);
        });
    }

    @Override
    public void failed(String reason) {
        mailbox.put(() -> endAllJobs(new Job.Ending.Failed(Failure.of(reason))));
    }

    private void run() {
        try {
            long pause = 0;
            for (var work = mailbox.take(pause); work != null; work = mailbox.take(pause)) {
                pause = turn(work);
            }
            backend.close();
            jobs.settle(_ -> false);
        } finally {
            stopped.complete(true);
        }
    }

    private long turn(List<Runnable> work) {
        now = System.nanoTime();
        for (var defined = loader.definitions(); classesAnnounced < defined.size(); ) {
            var next = defined.get(classesAnnounced++);
            executors.announce(new DefineClass(next.getKey(), next.getValue()));
        }
        work.forEach(this::guarded);
        long[] pause = {Long.MAX_VALUE};
        if (doom == null) {
            guarded(() -> pause[0] = scheduler.schedule());
        }
        guarded(executors::flush);
        // On closing, the jobs are settled once the executors have been stopped.
        jobs.settle(stage -> doom == null ? scheduler.isStopping(stage) : CLOSED.equals(doom));
        return pause[0];
    }

    /** A fault here must reach the callers, who would otherwise wait for ever. */
    private void guarded(Runnable step) {
        try {
            step.run();
            for (var event = followUps.poll(); event != null; event = followUps.poll()) {
                scheduler.on(event);
            }
        } catch (RuntimeException | Error e) {
            var remedy = e instanceof OutOfMemoryError ? ". Raise --driver-memory." : "";
            endAllJobs(new Job.Ending.Failed(
                    new Failure("The scheduler has stopped: " + e + remedy, Closures.writeException(e))));
        }
    }

    private void endAllJobs(Job.Ending ending) {
        if (doom == null) {
            doom = ending;
            jobs.abandonAll(_ -> true, ending);
            backend.request(Demand.NONE);
        }
    }
}
