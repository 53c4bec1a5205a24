package dev.bobbin.engine.flow;

import org.jspecify.annotations.Nullable;

/** Takes records, one at a time. */
@FunctionalInterface
public interface Sink<T extends @Nullable Object> {
    void accept(T record) throws Exception;
}
