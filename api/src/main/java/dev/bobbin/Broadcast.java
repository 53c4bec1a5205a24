package dev.bobbin;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A value that goes to each executor once, however many tasks use it. Capture the {@code Broadcast} in a function, and
 * call {@link #value} inside. It is freed when the program can no longer reach it.
 */
public interface Broadcast<T extends @Nullable Object> extends Serializable, AutoCloseable {
    /** Returns the value. The tasks of an executor share one copy, which they must not change. */
    T value();

    /** Frees the executors' copies. They fetch the value again if it is used again. */
    void unpersist();

    /** Frees all copies for good. A job that needs it after this fails. */
    void destroy();

    /** Calls {@link #destroy}. */
    @Override
    default void close() {
        destroy();
    }
}
