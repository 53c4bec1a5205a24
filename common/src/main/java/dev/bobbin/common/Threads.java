package dev.bobbin.common;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Bobbin's threads are daemons, so that they never keep a program alive. */
public final class Threads {
    private Threads() {}

    public static Thread start(String role, Runnable work) {
        return Thread.ofPlatform().name("bobbin-" + role).daemon().start(work);
    }

    /** For threads that mostly wait, of which there may be thousands. */
    public static Thread startVirtual(String role, Runnable work) {
        return Thread.ofVirtual().name("bobbin-" + role).start(work);
    }

    /** Starts slow work beside the caller's own. {@link #resultOf} collects it. */
    public static <T extends @Nullable Object> Future<T> fork(String role, Callable<T> work) {
        var task = new FutureTask<T>(work);
        start(role, task);
        return task;
    }

    /** Waits for forked work, and throws what it threw. */
    public static <T> T resultOf(Future<T> work) throws IOException {
        try {
            return work.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case IOException cause -> throw cause;
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw new IOException(e.getCause());
            }
        }
    }

    /** Waits a while for a thread to end. An interrupt ends the wait, and stays set. */
    public static void join(Thread thread, Duration patience) {
        try {
            thread.join(patience);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
