package dev.bobbin.engine.flow;

import org.jspecify.annotations.Nullable;

/** The records of one partition, which can be pushed out once: all in one loop, or one by one for a reader that pulls. */
@FunctionalInterface
public interface Flow<T extends @Nullable Object> {
    /** Pushes at most one record. Returns false, having pushed none, when there are no more. */
    boolean step(Sink<? super T> sink) throws Exception;

    /** Pushes all remaining records. */
    default void drain(Sink<? super T> sink) throws Exception {
        while (step(sink)) {
            // Each step has done the work.
        }
    }
}
