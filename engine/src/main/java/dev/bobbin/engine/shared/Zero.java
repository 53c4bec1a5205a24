package dev.bobbin.engine.shared;

import dev.bobbin.engine.codec.Codecs;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value that gives a fresh copy of itself whenever one is needed. */
public record Zero<T extends @Nullable Object>(@Nullable T constant, byte @Nullable [] packed) implements Serializable {
    public static <T extends @Nullable Object> Zero<T> of(T value, Codecs codecs) {
        return Codecs.isConstant(value) ? new Zero<T>(value, null) : new Zero<T>(null, codecs.packOne(value));
    }

    @SuppressWarnings("NullAway") // The constant is null only if T allows it.
    public T fresh(Codecs codecs) {
        return packed == null ? constant : codecs.chunk(packed).reader().<T>next();
    }

    /** For use inside a task. */
    @SuppressWarnings("NullAway") // As above.
    public T fresh() {
        return packed == null
                ? constant
                : fresh(Surroundings.current().environment().codecs());
    }
}
