package dev.bobbin.driver.service;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Counts a service's unfinished tasks: it holds producers back, and knows when the service has terminated. */
final class Admission {
    static final long FOR_EVER = Long.MAX_VALUE;

    private static final int MAX_TASKS = 50_000;
    private static final long MAX_BYTES = 64 << 20;

    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    /** Admitted, and with a future that has not been completed by the task's end. */
    private final Set<CallFuture<?>> live = new LinkedHashSet<>();

    private int unfinished;
    private long bytes;
    private boolean shutDown;

    /** Returns false if there was no room in time. */
    boolean admit(CallFuture<?> task, long timeoutNanos) throws InterruptedException {
        lock.lock();
        try {
            for (long left = timeoutNanos; !shutDown && (unfinished >= MAX_TASKS || bytes >= MAX_BYTES); ) {
                if (left <= 0) {
                    return false;
                }
                left = changed.awaitNanos(left);
            }
            if (shutDown) {
                throw new RejectedExecutionException(
                        "This service has been shut down. bobbin.executorService() gives a new one.");
            }
            unfinished++;
            bytes += task.bytes();
            return live.add(task);
        } finally {
            lock.unlock();
        }
    }

    /** Its room is free before its future completes, since what depends on that may submit more. */
    void finished(CallFuture<?> task) {
        locked(() -> {
            unfinished--;
            bytes -= task.bytes();
            // Not for each task, or a producer would be woken as often. A task that waits for those behind it cannot
            // hold up so many.
            if (unfinished <= MAX_TASKS - 1000 && bytes < MAX_BYTES) {
                changed.signalAll();
            }
            return true;
        });
    }

    void completed(CallFuture<?> task) {
        locked(() -> {
            if (live.remove(task) && live.isEmpty()) {
                changed.signalAll();
            }
            return true;
        });
    }

    /** Returns the live tasks, oldest first. */
    List<CallFuture<?>> shutDown() {
        return locked(() -> {
            shutDown = true;
            changed.signalAll();
            return List.copyOf(live);
        });
    }

    boolean isShutDown() {
        return locked(() -> shutDown);
    }

    boolean isTerminated() {
        return locked(() -> shutDown && live.isEmpty());
    }

    boolean awaitTermination(long timeoutNanos) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (long left = timeoutNanos; !isTerminated() && left > 0; ) {
                left = changed.awaitNanos(left);
            }
            return isTerminated();
        } finally {
            lock.unlock();
        }
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
