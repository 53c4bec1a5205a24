package dev.bobbin;

import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Runs plain tasks on a {@link Bobbin}'s executors.
 *
 * {@snippet :
 * try (var service = bobbin.executorService()) {
 *     CompletableFuture<Integer> length = service.submit(() -> fetch(url).length());
 * }
 * }
 *
 * <p>A task is copied when it is submitted, and its result is copied back. What it throws goes to its future, and it is
 * not tried again. It runs a second time only if its executor is lost.
 *
 * <p>Submitting waits while 50,000 tasks, or 64 MiB of them, are unfinished. It throws {@link
 * java.util.concurrent.RejectedExecutionException} if the task cannot be serialized, if the wait is interrupted, or once
 * this or its Bobbin has been closed.
 */
public interface RemoteExecutorService extends ExecutorService {
    /** What a lambda with a result becomes. */
    @FunctionalInterface
    interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

    /** What a lambda without one becomes. */
    @FunctionalInterface
    interface Action extends Runnable, Serializable {}

    /** As {@link #submit(Callable)}, for a lambda. */
    @SuppressWarnings("FunctionalInterfaceClash") // A lambda picks the subtype.
    default <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
        return this.<T>submit((Callable<T>) task);
    }

    /** As {@link #submit(Runnable)}, for a lambda. */
    @SuppressWarnings("FunctionalInterfaceClash")
    default CompletableFuture<@Nullable Void> submit(Action task) {
        return submit((Runnable) task);
    }

    /** As {@link #execute(Runnable)}, for a lambda. */
    @SuppressWarnings("FunctionalInterfaceClash")
    default void execute(Action task) {
        execute((Runnable) task);
    }

    /** Unlike most {@code CompletableFuture}s, this one interrupts its task on {@code cancel(true)}. */
    @Override
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task);

    @Override
    CompletableFuture<@Nullable Void> submit(Runnable task);

    @Override
    <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result);
}
