package dev.bobbin.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Does something with a value. */
@FunctionalInterface
public interface Effect<T extends @Nullable Object> extends Serializable {
    /** Acts on a value. */
    void accept(T value) throws Exception;
}
