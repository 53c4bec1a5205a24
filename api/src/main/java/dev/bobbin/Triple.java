package dev.bobbin;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Three values, as {@code cogroup} gives for three datasets. It prints as {@code (first,second,third)}. */
public record Triple<A extends @Nullable Object, B extends @Nullable Object, C extends @Nullable Object>(
        A first, B second, C third) implements Serializable {
    @Override
    public String toString() {
        return "(" + first + "," + second + "," + third + ")";
    }
}
