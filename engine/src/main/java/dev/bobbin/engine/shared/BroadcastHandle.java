package dev.bobbin.engine.shared;

import dev.bobbin.Broadcast;
import dev.bobbin.spi.CurrentTask;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A broadcast as a task has it: only a number, and the executor at which to ask for the value. */
public final class BroadcastHandle<T extends @Nullable Object> implements Broadcast<T> {
    private final Integer id;
    private final String site;
    private transient volatile @Nullable Broadcasts home;

    public BroadcastHandle(int id, String site) {
        this.id = id;
        this.site = site;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // It is what was broadcast.
    public T value() {
        var broadcasts = home;
        if (broadcasts == null) {
            broadcasts = Surroundings.current().broadcasts();
            home = broadcasts;
        }
        return (T) broadcasts.value(id, site);
    }

    @Override
    public void unpersist() {
        destroy();
    }

    @Override
    public void destroy() {
        throw new IllegalStateException("Only the program can free a broadcast, and not a task");
    }

    /** Attached now, it works in the threads that a task starts too. */
    @Serial
    private Object readResolve() {
        if (CurrentTask.CONTEXT.isBound()) {
            home = Surroundings.current().broadcasts();
        }
        return this;
    }
}
