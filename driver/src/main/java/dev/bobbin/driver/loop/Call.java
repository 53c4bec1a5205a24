package dev.bobbin.driver.loop;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One plain task on its way through the event loop. It ends exactly once, and only when it no longer runs. */
public final class Call {
    final byte[] content;
    final Map<String, String> properties;
    private final Consumer<Job.Ending> onEnd;

    /** Set by its first launch, or by the cancellation that prevents that. */
    private final AtomicBoolean claimed = new AtomicBoolean();

    private volatile boolean cancelled;

    // Owned by the event loop.
    @Nullable
    Feed feed;

    int partition;
    /** Of its last launch, or -1. */
    long task = -1;

    int executor;

    /** The consumer runs on the event loop, so it must not wait or run the program's code. */
    public Call(byte[] content, Map<String, String> properties, Consumer<Job.Ending> onEnd) {
        this.content = content;
        this.properties = properties;
        this.onEnd = onEnd;
    }

    /** Prevents any further launch, and returns whether there has been none. */
    public boolean withhold() {
        cancelled = true;
        return !claimed.getAndSet(true);
    }

    boolean mayLaunch() {
        return (!claimed.getAndSet(true) || task >= 0) && !cancelled;
    }

    void end(Job.Ending ending) {
        feed = null;
        onEnd.accept(ending);
    }
}
