package dev.bobbin.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Computes a number from one value. */
@FunctionalInterface
public interface DoubleMapper<T extends @Nullable Object> extends Serializable {
    /** Returns the number for a value. */
    double apply(T value) throws Exception;
}
