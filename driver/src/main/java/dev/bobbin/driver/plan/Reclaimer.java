package dev.bobbin.driver.plan;

import dev.bobbin.common.Threads;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Frees what executors hold once the program can no longer reach it. Only a collection shows that, and a driver with
 * little to do may never need one, so after jobs it asks for one now and then, using under a hundredth of the time.
 */
public final class Reclaimer implements AutoCloseable {
    private static final Duration SHORTEST_REST = Duration.ofSeconds(15);
    private static final int REST_PER_PAUSE = 100;

    private static final class Collector {
        static final Cleaner CLEANER = Cleaner.create();
    }

    private final AtomicInteger watched = new AtomicInteger();
    private final Semaphore jobsEnded = new Semaphore(0);
    private @Nullable Thread thread;
    private boolean closed;

    /** Runs the action once: when the object is unreachable, or when the result is cleaned. */
    public Cleaner.Cleanable watch(Object object, Runnable free) {
        watched.incrementAndGet();
        synchronized (this) {
            thread = thread != null || closed ? thread : Threads.start("reclaimer", this::run);
        }
        return whenUnreachable(object, () -> {
            watched.decrementAndGet();
            free.run();
        });
    }

    /** For what is not worth a collection. */
    public static Cleaner.Cleanable whenUnreachable(Object object, Runnable free) {
        return Collector.CLEANER.register(object, free);
    }

    void jobEnded() {
        if (jobsEnded.availablePermits() == 0) {
            jobsEnded.release();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        Optional.ofNullable(thread).ifPresent(Thread::interrupt);
    }

    private void run() {
        try {
            for (long pauseNanos = 0; ; ) {
                jobsEnded.acquire();
                Thread.sleep(Duration.ofNanos(Math.max(SHORTEST_REST.toNanos(), pauseNanos * REST_PER_PAUSE)));
                long start = System.nanoTime();
                if (watched.get() > 0) {
                    System.gc();
                }
                pauseNanos = System.nanoTime() - start;
            }
        } catch (InterruptedException _) {
            // The driver has closed.
        }
    }
}
