package dev.bobbin.engine.operator;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Views of iterables, which hold nothing themselves. */
public final class Lazily {
    private Lazily() {}

    public static <T extends @Nullable Object, R extends @Nullable Object> Iterable<R> map(
            Iterable<? extends T> values, Function<? super T, ? extends R> function) {
        return () -> {
            var inner = values.iterator();
            return new Iterator<R>() {
                @Override
                public boolean hasNext() {
                    return inner.hasNext();
                }

                @Override
                public R next() {
                    return function.apply(inner.next());
                }
            };
        };
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Iterable<R> flatMap(
            Iterable<? extends T> values, Function<? super T, ? extends Iterable<? extends R>> function) {
        return () -> {
            var outer = values.iterator();
            return new Iterator<R>() {
                private Iterator<? extends R> inner = Collections.emptyIterator();

                @Override
                public boolean hasNext() {
                    while (!inner.hasNext() && outer.hasNext()) {
                        inner = function.apply(outer.next()).iterator();
                    }
                    return inner.hasNext();
                }

                @Override
                public R next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    return inner.next();
                }
            };
        };
    }
}
