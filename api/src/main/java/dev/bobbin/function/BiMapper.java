package dev.bobbin.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Computes a result from two values. */
@FunctionalInterface
public interface BiMapper<A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
        extends Serializable {
    /** Returns the result for two values. */
    R apply(A first, B second) throws Exception;
}
