package dev.bobbin.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Combines two values into one. */
@FunctionalInterface
public interface Reducer<T extends @Nullable Object> extends Serializable {
    /** Returns the combination of an earlier value and a later one. */
    T apply(T earlier, T later) throws Exception;
}
