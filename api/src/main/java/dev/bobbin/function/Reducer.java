package dev.bobbin.function;

import org.jspecify.annotations.Nullable;

/** Combines two values into one. It may change the earlier value and return that. */
@FunctionalInterface
public interface Reducer<T extends @Nullable Object> extends BiMapper<T, T, T> {
    /** Returns the combination of an earlier value and a later one. */
    @Override
    T apply(T earlier, T later) throws Exception;
}
