package dev.bobbin.engine.shared;

import dev.bobbin.engine.codec.Codecs;
import java.io.Serializable;
import java.util.Collections;
import java.util.stream.Stream;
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

    /** In a task, the value that many times, none sharing anything changeable with another. */
    public static <T extends @Nullable Object> Iterable<T> copies(T value, int count) {
        if (count <= 1 || Codecs.isConstant(value)) {
            return Collections.<T>nCopies(count, value);
        }
        var zero = Zero.<T>of(value);
        return () -> Stream.<T>generate(zero::fresh).limit(count).iterator();
    }

    /** For use inside a task. */
    public static <T extends @Nullable Object> Zero<T> of(T value) {
        return Codecs.isConstant(value)
                ? new Zero<T>(value, null)
                : Zero.<T>of(value, Surroundings.current().environment().codecs());
    }

    /** For use inside a task. */
    @SuppressWarnings("NullAway") // As above.
    public T fresh() {
        return packed == null
                ? constant
                : fresh(Surroundings.current().environment().codecs());
    }
}
