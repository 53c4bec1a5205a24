package dev.bobbin.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Decides whether a value is wanted. */
@FunctionalInterface
public interface Condition<T extends @Nullable Object> extends Serializable {
    /** Returns whether the value meets the condition. */
    boolean test(T value) throws Exception;
}
