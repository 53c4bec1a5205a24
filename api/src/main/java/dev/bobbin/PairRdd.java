package dev.bobbin;

import dev.bobbin.function.BiMapper;
import dev.bobbin.function.Condition;
import dev.bobbin.function.Mapper;
import dev.bobbin.function.Reducer;
import dev.bobbin.spi.DriverProvider;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A dataset of keys with values.
 *
 * <p>Keys match by content: enums, arrays, records, pairs and collections do so at any depth, and null is a key like any
 * other. A class with its own {@code equals} keeps it, and needs a {@code hashCode} that is the same in every JVM.
 *
 * <p>An operator that brings keys together shuffles each dataset that does not already have its partitioner. Given
 * neither a partitioner nor a number of partitions, it uses {@link Partitioner#defaultFor}. The values of a key arrive
 * in the order of the input; the order of the keys is unspecified. What does not fit in memory goes to disk.
 */
public interface PairRdd<K extends @Nullable Object, V extends @Nullable Object> extends Rdd<Pair<K, V>> {
    /** Returns the same dataset, with the operators for pairs. */
    static <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> from(Rdd<Pair<K, V>> dataset) {
        return DriverProvider.get().pairs(dataset);
    }

    /** Keeps only the keys. */
    default Rdd<K> keys() {
        return this.<K>map(Pair::key);
    }

    /** Keeps only the values. */
    default Rdd<V> values() {
        return this.<V>map(Pair::value);
    }

    /** Replaces each value, and keeps the partitioner. */
    <W extends @Nullable Object> PairRdd<K, W> mapValues(Mapper<? super V, ? extends W> function);

    /** Replaces each value by any number of values with the same key, and keeps the partitioner. */
    <W extends @Nullable Object> PairRdd<K, W> flatMapValues(
            Mapper<? super V, ? extends Iterable<? extends W>> function);

    /** Moves each pair to its key's partition. */
    PairRdd<K, V> partitionBy(Partitioner partitioner);

    /** Combines the values of each key with an associative function. */
    default PairRdd<K, V> reduceByKey(Reducer<V> function) {
        return reduceByKey(Partitioner.defaultFor(this), function);
    }

    /** Combines the values of each key with an associative function, in that many partitions. */
    default PairRdd<K, V> reduceByKey(Reducer<V> function, int partitions) {
        return reduceByKey(new HashPartitioner(partitions), function);
    }

    /** Combines the values of each key with an associative function, in the partitioner's partitions. */
    PairRdd<K, V> reduceByKey(Partitioner partitioner, Reducer<V> function);

    /** Combines the values of each key, starting from {@code zero} as {@code aggregateByKey} does. */
    default PairRdd<K, V> foldByKey(V zero, Reducer<V> function) {
        return foldByKey(zero, Partitioner.defaultFor(this), function);
    }

    /** Folds the values of each key, in that many partitions. */
    default PairRdd<K, V> foldByKey(V zero, int partitions, Reducer<V> function) {
        return foldByKey(zero, new HashPartitioner(partitions), function);
    }

    /** Folds the values of each key, in the partitioner's partitions. */
    default PairRdd<K, V> foldByKey(V zero, Partitioner partitioner, Reducer<V> function) {
        return aggregateByKey(zero, partitioner, function, function);
    }

    /** Adds the values of each key to a copy of {@code zero}, and merges the results. A key may start from several copies, so merging a zero must change nothing. Both functions may change their first argument and return it. */
    default <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(
            U zero, BiMapper<U, ? super V, U> add, Reducer<U> merge) {
        return aggregateByKey(zero, Partitioner.defaultFor(this), add, merge);
    }

    /** Aggregates the values of each key, in that many partitions. */
    default <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(
            U zero, int partitions, BiMapper<U, ? super V, U> add, Reducer<U> merge) {
        return aggregateByKey(zero, new HashPartitioner(partitions), add, merge);
    }

    /** Aggregates the values of each key, in the partitioner's partitions. */
    <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(
            U zero, Partitioner partitioner, BiMapper<U, ? super V, U> add, Reducer<U> merge);

    /** Combines the values of each key into a result of another type: {@code create} makes a result of one value, {@code add} adds a further value to it, and {@code merge} combines two results. */
    default <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Mapper<? super V, ? extends C> create, BiMapper<C, ? super V, C> add, Reducer<C> merge) {
        return combineByKey(create, add, merge, Partitioner.defaultFor(this));
    }

    /** Combines the values of each key, in that many partitions. */
    default <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Mapper<? super V, ? extends C> create, BiMapper<C, ? super V, C> add, Reducer<C> merge, int partitions) {
        return combineByKey(create, add, merge, new HashPartitioner(partitions));
    }

    /** Combines the values of each key, in the partitioner's partitions. */
    <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Mapper<? super V, ? extends C> create,
            BiMapper<C, ? super V, C> add,
            Reducer<C> merge,
            Partitioner partitioner);

    /** Gathers the values of each key. They are a {@link Collection} that may be larger than memory, and each pass over it gives fresh copies. Where a sum or the like is wanted, {@code reduceByKey} moves less data. */
    default PairRdd<K, Iterable<V>> groupByKey() {
        return groupByKey(Partitioner.defaultFor(this));
    }

    /** Gathers the values of each key, in that many partitions. */
    default PairRdd<K, Iterable<V>> groupByKey(int partitions) {
        return groupByKey(new HashPartitioner(partitions));
    }

    /** Gathers the values of each key, in the partitioner's partitions. */
    PairRdd<K, Iterable<V>> groupByKey(Partitioner partitioner);

    /** Gathers, for each key in either dataset, its values in this one and in the other, as {@code groupByKey} does. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(PairRdd<K, W> other) {
        return cogroup(other, Partitioner.defaultFor(this, other));
    }

    /** Gathers the values of each key in two datasets, in that many partitions. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(
            PairRdd<K, W> other, int partitions) {
        return cogroup(other, new HashPartitioner(partitions));
    }

    /** Gathers the values of each key in two datasets, in the partitioner's partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(
            PairRdd<K, W> other, Partitioner partitioner);

    /** Gathers the values of each key in three datasets. */
    default <W extends @Nullable Object, X extends @Nullable Object>
            PairRdd<K, Triple<Iterable<V>, Iterable<W>, Iterable<X>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third) {
        return cogroup(second, third, Partitioner.defaultFor(this, second, third));
    }

    /** Gathers the values of each key in three datasets, in that many partitions. */
    default <W extends @Nullable Object, X extends @Nullable Object>
            PairRdd<K, Triple<Iterable<V>, Iterable<W>, Iterable<X>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, int partitions) {
        return cogroup(second, third, new HashPartitioner(partitions));
    }

    /** Gathers the values of each key in three datasets, in the partitioner's partitions. */
    <W extends @Nullable Object, X extends @Nullable Object>
            PairRdd<K, Triple<Iterable<V>, Iterable<W>, Iterable<X>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, Partitioner partitioner);

    /** Gathers the values of each key in four datasets. */
    default <W extends @Nullable Object, X extends @Nullable Object, Y extends @Nullable Object>
            PairRdd<K, Quadruple<Iterable<V>, Iterable<W>, Iterable<X>, Iterable<Y>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, PairRdd<K, Y> fourth) {
        return cogroup(second, third, fourth, Partitioner.defaultFor(this, second, third, fourth));
    }

    /** Gathers the values of each key in four datasets, in that many partitions. */
    default <W extends @Nullable Object, X extends @Nullable Object, Y extends @Nullable Object>
            PairRdd<K, Quadruple<Iterable<V>, Iterable<W>, Iterable<X>, Iterable<Y>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, PairRdd<K, Y> fourth, int partitions) {
        return cogroup(second, third, fourth, new HashPartitioner(partitions));
    }

    /** Gathers the values of each key in four datasets, in the partitioner's partitions. */
    <W extends @Nullable Object, X extends @Nullable Object, Y extends @Nullable Object>
            PairRdd<K, Quadruple<Iterable<V>, Iterable<W>, Iterable<X>, Iterable<Y>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, PairRdd<K, Y> fourth, Partitioner partitioner);

    /** Another name for {@link #cogroup(PairRdd)}. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> groupWith(PairRdd<K, W> other) {
        return cogroup(other);
    }

    /** Another name for {@link #cogroup(PairRdd, PairRdd)}. */
    default <W extends @Nullable Object, X extends @Nullable Object>
            PairRdd<K, Triple<Iterable<V>, Iterable<W>, Iterable<X>>> groupWith(
                    PairRdd<K, W> second, PairRdd<K, X> third) {
        return cogroup(second, third);
    }

    /** Another name for {@link #cogroup(PairRdd, PairRdd, PairRdd)}. */
    default <W extends @Nullable Object, X extends @Nullable Object, Y extends @Nullable Object>
            PairRdd<K, Quadruple<Iterable<V>, Iterable<W>, Iterable<X>, Iterable<Y>>> groupWith(
                    PairRdd<K, W> second, PairRdd<K, X> third, PairRdd<K, Y> fourth) {
        return cogroup(second, third, fourth);
    }

    /** Pairs each value with each value of the same key in the other dataset. */
    default <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other) {
        return join(other, Partitioner.defaultFor(this, other));
    }

    /** Joins with the other dataset, in that many partitions. */
    default <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, int partitions) {
        return join(other, new HashPartitioner(partitions));
    }

    /** Joins with the other dataset, in the partitioner's partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, Partitioner partitioner);

    /** Joins, and keeps a value without a match too, beside an empty {@code Optional}. A null match also shows as empty. */
    default <W extends @Nullable Object> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(PairRdd<K, W> other) {
        return leftOuterJoin(other, Partitioner.defaultFor(this, other));
    }

    /** Joins, keeping all values of this dataset, in that many partitions. */
    default <W extends @Nullable Object> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(
            PairRdd<K, W> other, int partitions) {
        return leftOuterJoin(other, new HashPartitioner(partitions));
    }

    /** Joins, keeping all values of this dataset, in the partitioner's partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner);

    /** As {@link #leftOuterJoin(PairRdd)}, but keeps all values of the other dataset. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(PairRdd<K, W> other) {
        return rightOuterJoin(other, Partitioner.defaultFor(this, other));
    }

    /** Joins, keeping all values of the other dataset, in that many partitions. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(
            PairRdd<K, W> other, int partitions) {
        return rightOuterJoin(other, new HashPartitioner(partitions));
    }

    /** Joins, keeping all values of the other dataset, in the partitioner's partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner);

    /** As {@link #leftOuterJoin(PairRdd)}, but keeps all values of both datasets. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(PairRdd<K, W> other) {
        return fullOuterJoin(other, Partitioner.defaultFor(this, other));
    }

    /** Joins, keeping all values of both datasets, in that many partitions. */
    default <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(
            PairRdd<K, W> other, int partitions) {
        return fullOuterJoin(other, new HashPartitioner(partitions));
    }

    /** Joins, keeping all values of both datasets, in the partitioner's partitions. */
    <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner);

    /** Keeps the pairs whose key is not in the other dataset. */
    default <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other) {
        return subtractByKey(other, Partitioner.defaultFor(this));
    }

    /** Keeps the pairs whose key is not in the other dataset, in that many partitions. */
    default <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, int partitions) {
        return subtractByKey(other, new HashPartitioner(partitions));
    }

    /** Keeps the pairs whose key is not in the other dataset, in the partitioner's partitions. */
    <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, Partitioner partitioner);

    /** Estimates the number of distinct values of each key, as {@link #countApproxDistinct} does. */
    default PairRdd<K, Long> countApproxDistinctByKey(double relativeError) {
        return countApproxDistinctByKey(relativeError, Partitioner.defaultFor(this));
    }

    /** Estimates the number of distinct values of each key, in that many partitions. */
    default PairRdd<K, Long> countApproxDistinctByKey(double relativeError, int partitions) {
        return countApproxDistinctByKey(relativeError, new HashPartitioner(partitions));
    }

    /** Estimates the number of distinct values of each key, in the partitioner's partitions. */
    PairRdd<K, Long> countApproxDistinctByKey(double relativeError, Partitioner partitioner);

    /**
     * Sorts by the natural order of the keys, least first, within each partition and from one to the next. Pairs with equal
     * keys keep their order. It runs a job now, which samples the keys to choose the partitions' ranges.
     */
    default PairRdd<K, V> sortByKey() {
        return sortByKey(true);
    }

    /** As {@link #sortByKey()}, in either direction. */
    default PairRdd<K, V> sortByKey(boolean ascending) {
        return sortByKey(ascending, Math.max(1, getNumPartitions()));
    }

    /** As {@link #sortByKey()}, in either direction and in up to that many partitions. */
    PairRdd<K, V> sortByKey(boolean ascending, int partitions);

    /** As {@link #sortByKey()}, in the given order. */
    default PairRdd<K, V> sortByKey(Comparator<? super K> order) {
        return sortByKey(order, true);
    }

    /** As {@link #sortByKey()}, in the given order or its reverse. */
    default PairRdd<K, V> sortByKey(Comparator<? super K> order, boolean ascending) {
        return sortByKey(order, ascending, Math.max(1, getNumPartitions()));
    }

    /** As {@link #sortByKey()}, in the given order or its reverse, and in up to that many partitions. */
    PairRdd<K, V> sortByKey(Comparator<? super K> order, boolean ascending, int partitions);

    /** Moves each pair to its key's partition, and sorts each partition by the natural order of the keys. */
    PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner);

    /** Moves each pair to its key's partition, and sorts each partition by key. Pairs with equal keys keep their order. */
    PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner, Comparator<? super K> order);

    /** As {@link #filterByRange(Comparator, Object, Object)}, in the natural order of the keys. */
    PairRdd<K, V> filterByRange(K lower, K upper);

    /** Keeps the keys from {@code lower} to {@code upper}, both included. After a sort, it skips the other partitions. */
    PairRdd<K, V> filterByRange(Comparator<? super K> order, K lower, K upper);

    /** As {@link #sampleByKey(boolean, Map, long)}, with a seed chosen now. */
    default PairRdd<K, V> sampleByKey(boolean withReplacement, Map<K, Double> fractions) {
        return sampleByKey(withReplacement, fractions, new SplittableRandom().nextLong());
    }

    /** Samples as {@link #sample} does, with a fraction for each key. A key without one fails the job. */
    PairRdd<K, V> sampleByKey(boolean withReplacement, Map<K, Double> fractions, long seed);

    /** As {@link #sampleByKeyExact(boolean, Map, long)}, with a seed chosen now. */
    default PairRdd<K, V> sampleByKeyExact(boolean withReplacement, Map<K, Double> fractions) {
        return sampleByKeyExact(withReplacement, fractions, new SplittableRandom().nextLong());
    }

    /** As {@code sampleByKey}, but keeps exactly each key's fraction of its values, rounded up. It groups them first. */
    PairRdd<K, V> sampleByKeyExact(boolean withReplacement, Map<K, Double> fractions, long seed);

    /** Brings the pairs to the program, in a map that matches keys by content. Of a key's values, the last one stays. */
    Map<K, V> collectAsMap();

    /** Combines the values of each key with an associative function, into a map that matches keys by content. */
    Map<K, V> reduceByKeyLocally(Reducer<V> function);

    /** Counts the values of each key, in a map that matches keys by content. */
    default Map<K, Long> countByKey() {
        return keys().countByValue();
    }

    /** Returns the values of one key, in order. With a partitioner, it computes only that key's partition. */
    List<V> lookup(K key);

    @Override
    PairRdd<K, V> filter(Condition<? super Pair<K, V>> condition);

    @Override
    PairRdd<K, V> union(Rdd<Pair<K, V>> other);

    @Override
    PairRdd<K, V> coalesce(int partitions);

    @Override
    PairRdd<K, V> coalesce(int partitions, boolean shuffle);

    @Override
    PairRdd<K, V> repartition(int partitions);

    @Override
    PairRdd<K, V> distinct();

    @Override
    PairRdd<K, V> distinct(int partitions);

    @Override
    PairRdd<K, V> intersection(Rdd<Pair<K, V>> other);

    @Override
    PairRdd<K, V> subtract(Rdd<Pair<K, V>> other);

    @Override
    PairRdd<K, V> subtract(Rdd<Pair<K, V>> other, int partitions);

    @Override
    PairRdd<K, V> subtract(Rdd<Pair<K, V>> other, Partitioner partitioner);

    @Override
    PairRdd<K, V> sample(boolean withReplacement, double fraction);

    @Override
    PairRdd<K, V> sample(boolean withReplacement, double fraction, long seed);

    @Override
    PairRdd<K, V> cache();

    @Override
    PairRdd<K, V> persist(StorageLevel level);

    @Override
    PairRdd<K, V> unpersist();

    @Override
    PairRdd<K, V> setName(String name);
}
