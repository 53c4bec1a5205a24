package dev.bobbin;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Four values, as {@code cogroup} gives for four datasets. It prints as {@code (first,second,third,fourth)}. */
public record Quadruple<
                A extends @Nullable Object,
                B extends @Nullable Object,
                C extends @Nullable Object,
                D extends @Nullable Object>(
        A first, B second, C third, D fourth) implements Serializable {
    @Override
    public String toString() {
        return "(" + first + "," + second + "," + third + "," + fourth + ")";
    }
}
