package dev.bobbin.engine.aggregate;

import dev.bobbin.function.BiMapper;
import dev.bobbin.function.Mapper;
import dev.bobbin.function.Reducer;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How the values of a key become one result. Without {@code create}, a value already is a result. */
public record Combiner<V extends @Nullable Object, C extends @Nullable Object>(
        @Nullable Mapper<? super V, ? extends C> create, BiMapper<C, ? super V, C> add, Reducer<C> merge)
        implements Serializable {
    public static <V extends @Nullable Object> Combiner<V, V> of(Reducer<V> reducer) {
        return new Combiner<V, V>(null, reducer, reducer);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Without a function, the two types are the same.
    C first(V value) throws Exception {
        return create == null ? (C) value : create.apply(value);
    }
}
