package dev.bobbin;

import dev.bobbin.function.Condition;
import dev.bobbin.function.Reducer;
import org.jspecify.annotations.Nullable;

/**
 * A dataset of keys with values.
 *
 * <p>Keys match by content: enums, arrays, records, pairs and collections do so at any depth. A class with its own
 * {@code equals} keeps it, and needs a {@code hashCode} that is the same in every JVM.
 */
public interface PairRdd<K extends @Nullable Object, V extends @Nullable Object> extends Rdd<Pair<K, V>> {
    @Override
    PairRdd<K, V> filter(Condition<? super Pair<K, V>> condition);

    /**
     * Combines the values of each key with an associative function, into {@code bobbin.default.parallelism} partitions
     * or, if that is unset, as many as this dataset has.
     */
    PairRdd<K, V> reduceByKey(Reducer<V> function);

    /** Combines the values of each key with an associative function, into the given number of partitions. */
    PairRdd<K, V> reduceByKey(Reducer<V> function, int partitions);
}
