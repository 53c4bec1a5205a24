package dev.bobbin;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A key and a value, either of which may be null. It prints as {@code (key,value)}. */
public record Pair<K extends @Nullable Object, V extends @Nullable Object>(K key, V value) implements Serializable {
    /** Makes a pair. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Pair<K, V> of(K key, V value) {
        return new Pair<>(key, value);
    }

    @Override
    public String toString() {
        return "(" + key + "," + value + ")";
    }
}
