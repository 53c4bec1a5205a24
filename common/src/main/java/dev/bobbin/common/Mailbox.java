package dev.bobbin.common;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** An unbounded queue whose one reader takes everything at once. */
public final class Mailbox<T> {
    private final Lock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private List<T> waiting = new ArrayList<>();
    private boolean closed;

    /** Returns false, and drops the item, if the mailbox is closed. */
    public boolean put(T item) {
        return putAll(List.of(item));
    }

    public boolean putAll(List<? extends T> items) {
        lock.lock();
        try {
            if (!closed) {
                items.forEach(waiting::add);
                arrived.signal();
            }
            return !closed;
        } finally {
            lock.unlock();
        }
    }

    /** Returns what has arrived, nothing if the time runs out first, or null once it is closed and empty. */
    public @Nullable List<T> take(long timeoutNanos) {
        lock.lock();
        try {
            for (long left = timeoutNanos; waiting.isEmpty() && !closed && left > 0; ) {
                try {
                    left = arrived.awaitNanos(left);
                } catch (InterruptedException _) {
                    // Readers are Bobbin's own threads. They stop on close, not when a program interrupts them.
                }
            }
            var taken = waiting;
            waiting = new ArrayList<>();
            return closed && taken.isEmpty() ? null : taken;
        } finally {
            lock.unlock();
        }
    }

    public void close() {
        lock.lock();
        try {
            closed = true;
            arrived.signal();
        } finally {
            lock.unlock();
        }
    }
}
