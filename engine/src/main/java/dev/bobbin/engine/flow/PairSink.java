package dev.bobbin.engine.flow;

import org.jspecify.annotations.Nullable;

/** Takes keys with values, without a {@link dev.bobbin.Pair} having to be made. */
@FunctionalInterface
public interface PairSink<K extends @Nullable Object, V extends @Nullable Object> {
    void accept(K key, V value) throws Exception;
}
