package dev.bobbin.engine.flow;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Pulls from a flow, holding one record at most. */
public final class FlowIterator<T extends @Nullable Object> implements Iterator<T> {
    /** Carries a checked exception through code that cannot declare it. The task unwraps it. */
    public static final class UpstreamException extends RuntimeException {
        UpstreamException(Exception cause) {
            super(cause);
        }
    }

    private final Flow<T> flow;
    // A list, since a record may be null.
    private final List<T> held = new ArrayList<>(1);
    private final Sink<T> hold = held::add;
    private boolean exhausted;

    public FlowIterator(Flow<T> flow) {
        this.flow = flow;
    }

    @Override
    public boolean hasNext() {
        try {
            while (held.isEmpty() && !exhausted) {
                exhausted = !flow.step(hold);
            }
            return !held.isEmpty();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new UpstreamException(e);
        }
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return held.removeLast();
    }
}
