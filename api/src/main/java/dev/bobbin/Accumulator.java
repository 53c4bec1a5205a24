package dev.bobbin;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A total that tasks add to and the program reads. Capture it in a function.
 *
 * <p>Each computation of a partition counts once. Failed attempts, speculative copies, the recovery of lost data and
 * the passes that only sample or count (for a sort, say) add nothing. A dataset that is not cached is computed by every
 * action on it, and so adds in each.
 *
 * @param <T> what is added
 * @param <R> the total
 */
public interface Accumulator<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    /** Returns the name that it was given. */
    String name();

    /** Adds to the total, in a task or in the program. Any thread may call it. */
    void add(T value);

    /**
     * Returns the total so far, which includes all actions that have returned.
     *
     * @throws IllegalStateException inside a task
     */
    R value();

    /**
     * Starts again from nothing.
     *
     * @throws IllegalStateException inside a task
     */
    void reset();
}
