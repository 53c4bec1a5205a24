package dev.bobbin.driver.service;

import static java.util.Objects.requireNonNull;

import dev.bobbin.RemoteExecutorService;
import dev.bobbin.common.Threads;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.StageWork;
import dev.bobbin.driver.plan.LocalProperties;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.operator.RunCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Submits each task to the event loop as a {@link dev.bobbin.driver.loop.Call}. */
public final class CallService extends AbstractExecutorService implements RemoteExecutorService {
    final Environment environment;
    final EventLoop loop;
    final Admission admission = new Admission();

    private final Supplier<StageWork> stages;
    private final LocalProperties properties;
    private final long maxBytes;

    public CallService(
            Environment environment, EventLoop loop, Supplier<StageWork> stages, LocalProperties properties) {
        this.environment = environment;
        this.loop = loop;
        this.stages = stages;
        this.properties = properties;
        this.maxBytes = environment.settings().get(Keys.MAX_TASK_SIZE);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return this.<T>start(this.<T>prepare(task, true, null));
    }

    @Override
    public CompletableFuture<@Nullable Void> submit(Runnable task) {
        return this.<@Nullable Void>submit(task, null);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return this.<T>start(this.<T>prepare(task, false, result));
    }

    @Override
    public void execute(Runnable task) {
        if (task.getClass().getEnclosingClass() == ExecutorCompletionService.class) {
            // It only waits for what newTaskFor has started.
            Threads.startVirtual("completion", task);
        } else if (task instanceof Future) {
            throw new RejectedExecutionException(
                    "This task completes a future, which it cannot do from another machine. Use submit, and not supplyAsync or a FutureTask.");
        } else {
            var _ = submit(task).whenComplete((_, thrown) -> {
                if (thrown != null && !(thrown instanceof CancellationException)) {
                    Thread.currentThread()
                            .getUncaughtExceptionHandler()
                            .uncaughtException(Thread.currentThread(), thrown);
                }
            });
        }
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return this.<T>invokeAll(tasks, Admission.FOR_EVER, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        long deadline = deadline(timeout, unit);
        var futures = new ArrayList<Future<T>>();
        try {
            for (var task : tasks) {
                futures.add(this.<T>startBy(deadline, this.<T>prepare(task, true, null)));
            }
            for (var future : futures) {
                try {
                    var _ = future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (ExecutionException | CancellationException | TimeoutException _) {
                    // The caller asks the future.
                }
            }
            return futures;
        } finally {
            cancelAll(futures);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return this.<T>invokeAny(tasks, Admission.FOR_EVER, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        long deadline = deadline(timeout, unit);
        var first = new CompletableFuture<T>();
        var untried = new AtomicInteger(tasks.size());
        var futures = new ArrayList<Future<T>>();
        try {
            for (var rest = tasks.iterator(); rest.hasNext() && !first.isDone() && deadline - System.nanoTime() > 0; ) {
                var future = this.<T>startBy(deadline, this.<T>prepare(rest.next(), true, null));
                futures.add(future);
                var _ = future.whenComplete((result, thrown) -> {
                    if (thrown == null) {
                        first.complete(result);
                    } else if (untried.decrementAndGet() == 0 && deadline - System.nanoTime() > 0) {
                        first.completeExceptionally(
                                thrown instanceof CompletionException ? thrown : new CompletionException(thrown));
                    }
                });
            }
            return first.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } finally {
            cancelAll(futures);
        }
    }

    @Override
    public void shutdown() {
        var _ = admission.shutDown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        var live = admission.shutDown();
        var unstarted = live.stream()
                .flatMap(future -> future.withhold().stream())
                .map(task -> task instanceof Runnable runnable ? runnable : new FutureTask<>((Callable<?>) task))
                .toList();
        cancelAll(live);
        return unstarted;
    }

    @Override
    public boolean isShutdown() {
        return admission.isShutDown();
    }

    @Override
    public boolean isTerminated() {
        return admission.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return admission.awaitTermination(unit.toNanos(timeout));
    }

    /** Only an {@link ExecutorCompletionService} calls these. */
    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return new Awaiting<T>(this.<T>submit(task));
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return new Awaiting<T>(this.<T>submit(task, result));
    }

    private <T extends @Nullable Object> CallFuture<T> prepare(
            Object task, boolean isCallable, @Nullable T fixedResult) {
        byte[] content;
        try {
            content = RunCall.pack(requireNonNull(task), isCallable, environment.codecs());
        } catch (IOException e) {
            throw new RejectedExecutionException("The task cannot be sent to the executors: " + e.getMessage(), e);
        }
        if (content.length > maxBytes) {
            throw new RejectedExecutionException(
                    "The task captures %,d bytes, over the limit of %,d. Pass large data as a broadcast, or raise %s."
                            .formatted(content.length, maxBytes, Keys.MAX_TASK_SIZE.key()));
        }
        return new CallFuture<T>(task, content, fixedResult, properties.forJob(), this);
    }

    private <T extends @Nullable Object> CallFuture<T> start(CallFuture<T> future) {
        try {
            return this.<T>startBy(deadline(Admission.FOR_EVER, TimeUnit.NANOSECONDS), future);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RejectedExecutionException("Interrupted while waiting for earlier tasks to finish", e);
        }
    }

    /** The future is cancelled if there is no room before the deadline. */
    private <T extends @Nullable Object> CallFuture<T> startBy(long deadline, CallFuture<T> future)
            throws InterruptedException {
        if (!admission.admit(future, deadline - System.nanoTime())) {
            future.cancel(false);
        } else if (!loop.submit(future.call(), stages)) {
            admission.finished(future);
            admission.completed(future);
            throw new RejectedExecutionException("This service's Bobbin is closed.");
        }
        return future;
    }

    /** Far enough from overflow that differences stay right. */
    private static long deadline(long timeout, TimeUnit unit) {
        return System.nanoTime() + Math.clamp(unit.toNanos(timeout), 0, Long.MAX_VALUE / 2);
    }

    /** Latest first, so that none starts on the core that another has just left. */
    private static void cancelAll(List<? extends Future<?>> futures) {
        futures.reversed().forEach(future -> future.cancel(true));
    }

    /** A task that is already under way, in the form that runs until it ends. */
    private record Awaiting<T extends @Nullable Object>(CompletableFuture<T> future) implements RunnableFuture<T> {
        @Override
        public void run() {
            future.handle((_, _) -> true).join();
        }

        @Override
        public boolean cancel(boolean interrupt) {
            return future.cancel(interrupt);
        }

        @Override
        public boolean isCancelled() {
            return future.isCancelled();
        }

        @Override
        public boolean isDone() {
            return future.isDone();
        }

        @Override
        public T get() throws InterruptedException, ExecutionException {
            return future.get();
        }

        @Override
        public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
            return future.get(timeout, unit);
        }
    }
}
