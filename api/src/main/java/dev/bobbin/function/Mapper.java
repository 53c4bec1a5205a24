package dev.bobbin.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Computes a result from one value. */
@FunctionalInterface
public interface Mapper<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    /** Returns the result for a value. */
    R apply(T value) throws Exception;
}
