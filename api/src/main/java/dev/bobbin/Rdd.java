package dev.bobbin;

import dev.bobbin.function.BiMapper;
import dev.bobbin.function.Condition;
import dev.bobbin.function.DoubleMapper;
import dev.bobbin.function.Effect;
import dev.bobbin.function.Mapper;
import dev.bobbin.function.Reducer;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An immutable dataset in partitions.
 *
 * <p>Transformations only describe a new dataset. An action runs a job that computes it, waits, and throws {@link
 * BobbinException} if the job fails. Functions are serialized with all that they capture, and every task works on its
 * own copy. Where records are matched, as by {@code distinct}, they match as the keys of a {@link PairRdd} do.
 *
 * <p>The natural order of records is that of {@link Comparable}, with null first.
 *
 * @param <T> the type of the records, which may be null
 */
public interface Rdd<T extends @Nullable Object> {
    /** Replaces each record by the function's result. */
    <R extends @Nullable Object> Rdd<R> map(Mapper<? super T, ? extends R> function);

    /** Replaces each record by a key and a value. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> mapToPair(
            Mapper<? super T, Pair<K, V>> function) {
        return PairRdd.from(this.<Pair<K, V>>map(function));
    }

    /** Replaces each record by a number. */
    default DoubleRdd mapToDouble(DoubleMapper<? super T> function) {
        return DoubleRdd.from(map(function::apply));
    }

    /** Gives each record the function's result as its key. */
    default <K extends @Nullable Object> PairRdd<K, T> keyBy(Mapper<? super T, ? extends K> key) {
        return this.<K, T>mapToPair(record -> new Pair<K, T>(key.apply(record), record));
    }

    /** Replaces each record by any number of records. */
    <R extends @Nullable Object> Rdd<R> flatMap(Mapper<? super T, ? extends Iterable<? extends R>> function);

    /** Replaces each record by any number of pairs. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> flatMapToPair(
            Mapper<? super T, ? extends Iterable<Pair<K, V>>> function) {
        return PairRdd.from(this.<Pair<K, V>>flatMap(function));
    }

    /** Replaces each record by any number of numbers. */
    default DoubleRdd flatMapToDouble(Mapper<? super T, ? extends Iterable<Double>> function) {
        return DoubleRdd.from(flatMap(function));
    }

    /** Keeps the records that meet the condition. */
    Rdd<T> filter(Condition<? super T> condition);

    /** Replaces each partition as a whole. The function's input is computed as it is read. */
    default <R extends @Nullable Object> Rdd<R> mapPartitions(
            Mapper<Iterator<T>, ? extends Iterator<? extends R>> function) {
        return mapPartitions(function, false);
    }

    /**
     * Replaces each partition as a whole.
     *
     * @param preservesPartitioning promises that every key stays in its partition, which may spare a shuffle
     */
    default <R extends @Nullable Object> Rdd<R> mapPartitions(
            Mapper<Iterator<T>, ? extends Iterator<? extends R>> function, boolean preservesPartitioning) {
        return this.<R>mapPartitionsWithIndex((_, records) -> function.apply(records), preservesPartitioning);
    }

    /** Replaces each partition as a whole, by a function that is also told the partition's index. */
    default <R extends @Nullable Object> Rdd<R> mapPartitionsWithIndex(
            BiMapper<Integer, Iterator<T>, ? extends Iterator<? extends R>> function) {
        return mapPartitionsWithIndex(function, false);
    }

    /** As {@link #mapPartitions(Mapper, boolean)}, by a function that is also told the partition's index. */
    <R extends @Nullable Object> Rdd<R> mapPartitionsWithIndex(
            BiMapper<Integer, Iterator<T>, ? extends Iterator<? extends R>> function, boolean preservesPartitioning);

    /** Replaces each partition as a whole by pairs. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> mapPartitionsToPair(
            Mapper<Iterator<T>, ? extends Iterator<Pair<K, V>>> function) {
        return mapPartitionsToPair(function, false);
    }

    /** As {@link #mapPartitions(Mapper, boolean)}, giving pairs. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> mapPartitionsToPair(
            Mapper<Iterator<T>, ? extends Iterator<Pair<K, V>>> function, boolean preservesPartitioning) {
        return PairRdd.from(this.<Pair<K, V>>mapPartitions(function, preservesPartitioning));
    }

    /** Replaces each partition as a whole by numbers. */
    default DoubleRdd mapPartitionsToDouble(Mapper<Iterator<T>, ? extends Iterator<Double>> function) {
        return DoubleRdd.from(mapPartitions(function));
    }

    /** Turns each partition into one list, which must fit in memory. */
    Rdd<List<T>> glom();

    /** As {@link #pipe(List, Map)}, for a command whose words are separated by spaces. No shell is involved. */
    default Rdd<String> pipe(String command) {
        return pipe(List.of(command.strip().split("\\s+")));
    }

    /** As {@link #pipe(List, Map)}, in the executor's own environment. */
    default Rdd<String> pipe(List<String> command) {
        return pipe(command, Map.of());
    }

    /**
     * Runs a command once for each partition. It gets each record's text as a line of UTF-8, and the lines that it prints
     * are the new records. If it exits with another status than 0, the task fails with the end of its error output.
     *
     * @param environment variables to set for it
     */
    Rdd<String> pipe(List<String> command, Map<String, String> environment);

    /**
     * Puts the other dataset's records after these, keeping duplicates. If both have the same partitioner, the result
     * has it too, and each of its partitions is joined in that way.
     */
    Rdd<T> union(Rdd<T> other);

    /** Pairs every record with every record of the other dataset, in one partition for each pair of partitions. */
    <U extends @Nullable Object> PairRdd<T, U> cartesian(Rdd<U> other);

    /** Pairs the records by position. The datasets must have equally many partitions, and records in each. */
    <U extends @Nullable Object> PairRdd<T, U> zip(Rdd<U> other);

    /** Replaces each pair of partitions with the same index. The datasets must have equally many. */
    <U extends @Nullable Object, R extends @Nullable Object> Rdd<R> zipPartitions(
            Rdd<U> other, BiMapper<Iterator<T>, Iterator<U>, ? extends Iterator<? extends R>> function);

    /** Numbers the records from 0, in order. With more than one partition, it runs a job now to count them. */
    PairRdd<T, Long> zipWithIndex();

    /** Numbers the records without a job, leaving gaps: partition k of n uses k, n + k, 2n + k and so on. */
    PairRdd<T, Long> zipWithUniqueId();

    /** Merges neighbouring partitions so that there are at most that many. It keeps the order, and needs no shuffle. */
    Rdd<T> coalesce(int partitions);

    /** Calls {@link #repartition} if {@code shuffle} is true, and else {@link #coalesce(int)}. */
    Rdd<T> coalesce(int partitions, boolean shuffle);

    /** Deals the records out evenly into that many partitions, by a shuffle. */
    Rdd<T> repartition(int partitions);

    /** Keeps one of each record. */
    Rdd<T> distinct();

    /** Keeps one of each record, in that many partitions. */
    Rdd<T> distinct(int partitions);

    /** Keeps one of each record that is in both datasets. */
    Rdd<T> intersection(Rdd<T> other);

    /** Keeps the records that are not in the other dataset, with their duplicates. */
    Rdd<T> subtract(Rdd<T> other);

    /** As {@link #subtract(Rdd)}, in that many partitions. */
    Rdd<T> subtract(Rdd<T> other, int partitions);

    /** As {@link #subtract(Rdd)}, with a partitioner that is given whole records as keys. */
    Rdd<T> subtract(Rdd<T> other, Partitioner partitioner);

    /** Groups the records by the function's result, as {@link PairRdd#groupByKey()} does. */
    default <K extends @Nullable Object> PairRdd<K, Iterable<T>> groupBy(Mapper<? super T, ? extends K> key) {
        return this.<K>keyBy(key).groupByKey();
    }

    /** Groups the records by the function's result, in that many partitions. */
    default <K extends @Nullable Object> PairRdd<K, Iterable<T>> groupBy(
            Mapper<? super T, ? extends K> key, int partitions) {
        return this.<K>keyBy(key).groupByKey(partitions);
    }

    /** Sorts the records by the natural order of the function's result, least first. */
    default <K extends @Nullable Object> Rdd<T> sortBy(Mapper<? super T, ? extends K> key) {
        return this.<K>keyBy(key).sortByKey().values();
    }

    /** Sorts the records by the natural order of the function's result, as {@link PairRdd#sortByKey()} does. */
    default <K extends @Nullable Object> Rdd<T> sortBy(
            Mapper<? super T, ? extends K> key, boolean ascending, int partitions) {
        return this.<K>keyBy(key).sortByKey(ascending, partitions).values();
    }

    /** As {@link #sample(boolean, double, long)}, with a seed chosen now. */
    Rdd<T> sample(boolean withReplacement, double fraction);

    /**
     * Keeps records at random. The same seed and partitions give the same sample.
     *
     * @param fraction without replacement, each record's chance of being kept; with it, how often each is kept on average
     */
    Rdd<T> sample(boolean withReplacement, double fraction, long seed);

    /** As {@link #randomSplit(double[], long)}, with a seed chosen now. */
    default List<Rdd<T>> randomSplit(double[] weights) {
        return randomSplit(weights, new SplittableRandom().nextLong());
    }

    /** Gives each record to exactly one of several datasets, at random and in proportion to the weights. */
    List<Rdd<T>> randomSplit(double[] weights, long seed);

    /** Calls {@link #persist} with {@link StorageLevel#MEMORY_AND_DISK}. */
    Rdd<T> cache();

    /**
     * Keeps each partition once it has been computed, and returns this dataset. What is kept never changes, whatever a
     * function does to the records that it is given. A partition that is lost with its executor is computed again. All
     * are freed when the program can no longer reach the dataset.
     *
     * @throws UnsupportedOperationException if it is already persisted at another level
     */
    Rdd<T> persist(StorageLevel level);

    /** Frees what {@link #persist} has kept, and returns this dataset. */
    Rdd<T> unpersist();

    /** Returns the level at which it is persisted. */
    StorageLevel getStorageLevel();

    /**
     * Has the next job that needs this dataset first write it to {@link Bobbin#setCheckpointDir}. From then on it is read
     * from there, and all that led to it is forgotten. This keeps the plan of a long loop short.
     *
     * @throws BobbinException if no directory has been named
     */
    void checkpoint();

    /** Returns whether its checkpoint has been written. */
    default boolean isCheckpointed() {
        return getCheckpointFile().isPresent();
    }

    /** Returns the directory that holds its checkpoint, once that has been written. */
    Optional<String> getCheckpointFile();

    /** Counts the records. */
    long count();

    /** Counts each distinct record, in a map that matches keys by content. */
    default Map<T, Long> countByValue() {
        return this.<T, Long>mapToPair(record -> new Pair<T, Long>(record, 1L)).reduceByKeyLocally(Long::sum);
    }

    /**
     * Estimates the number of distinct records, without a shuffle. It cannot check that a class's own {@code hashCode} is the same in every JVM, and counts too many if it is not.
     *
     * @param relativeError the standard error to aim for, as a share of the answer: 0.001 or more
     */
    long countApproxDistinct(double relativeError);

    /** Returns whether there are no records, computing as little as it can. */
    default boolean isEmpty() {
        return map(_ -> true).take(1).isEmpty();
    }

    /** Brings all records to the program, in order, as a new list. */
    List<T> collect();

    /** Brings the records of the given partitions to the program, as one list for each. */
    List<List<T>> collectPartitions(int... partitions);

    /** Gives all records in order. It runs a job for each partition in turn, and holds only that one. */
    Iterator<T> toLocalIterator();

    /** Returns the first {@code count} records, or all if there are fewer. It computes only the partitions that it needs. */
    List<T> take(int count);

    /**
     * Returns the first record.
     *
     * @throws UnsupportedOperationException if there are no records
     */
    default T first() {
        var first = take(1);
        if (first.isEmpty()) {
            throw new UnsupportedOperationException("An empty dataset has no first record");
        }
        return first.getFirst();
    }

    /** Returns the {@code count} least records in their natural order, least first. */
    List<T> takeOrdered(int count);

    /** Returns the {@code count} least records, least first. Of equal records, the earlier ones come first. */
    List<T> takeOrdered(int count, Comparator<? super T> order);

    /** Returns the {@code count} greatest records in their natural order, greatest first. */
    List<T> top(int count);

    /** Returns the {@code count} greatest records, greatest first. Of equal records, the earlier ones come first. */
    default List<T> top(int count, Comparator<? super T> order) {
        return takeOrdered(count, Collections.reverseOrder(order));
    }

    /** As {@link #takeSample(boolean, int, long)}, with a seed chosen now. */
    default List<T> takeSample(boolean withReplacement, int count) {
        return takeSample(withReplacement, count, new SplittableRandom().nextLong());
    }

    /** Returns {@code count} records chosen at random, in random order. Without replacement, there may be too few. */
    List<T> takeSample(boolean withReplacement, int count, long seed);

    /**
     * Returns the first of the least records.
     *
     * @throws UnsupportedOperationException if there are no records
     */
    default T min(Comparator<? super T> order) {
        return reduce((earlier, later) -> order.compare(later, earlier) < 0 ? later : earlier);
    }

    /**
     * Returns the first of the greatest records.
     *
     * @throws UnsupportedOperationException if there are no records
     */
    default T max(Comparator<? super T> order) {
        return min(Collections.reverseOrder(order));
    }

    /**
     * Combines all records, in order, with an associative function.
     *
     * @throws UnsupportedOperationException if there are no records
     */
    T reduce(Reducer<T> function);

    /** Combines all records, in order, starting from {@code zero} as {@link #aggregate} does. */
    default T fold(T zero, Reducer<T> function) {
        return aggregate(zero, function, function);
    }

    /**
     * Adds the records of each partition to a copy of {@code zero}, and merges the results, in order, into one more
     * copy. Both functions may change their first argument and return it.
     */
    <U extends @Nullable Object> U aggregate(U zero, BiMapper<U, ? super T, U> add, Reducer<U> merge);

    /** As {@link #treeReduce(Reducer, int)}, with a depth of 2. */
    default T treeReduce(Reducer<T> function) {
        return treeReduce(function, 2);
    }

    /** As {@link #reduce}, merging on the executors in up to {@code depth} rounds, so that less comes to the driver. */
    T treeReduce(Reducer<T> function, int depth);

    /** As {@link #treeAggregate(Object, BiMapper, Reducer, int)}, with a depth of 2. */
    default <U extends @Nullable Object> U treeAggregate(U zero, BiMapper<U, ? super T, U> add, Reducer<U> merge) {
        return treeAggregate(zero, add, merge, 2);
    }

    /** As {@link #aggregate}, merging on the executors in up to {@code depth} rounds, so that less comes to the driver. */
    <U extends @Nullable Object> U treeAggregate(U zero, BiMapper<U, ? super T, U> add, Reducer<U> merge, int depth);

    /** Calls the function for each record, on the executors. A task that is retried calls it again. */
    void foreach(Effect<? super T> function);

    /** Calls the function for each partition, on the executors. A task that is retried calls it again. */
    void foreachPartition(Effect<Iterator<T>> function);

    /** Starts {@link #count} and returns at once. Cancelling the future cancels the job. */
    CompletableFuture<Long> countAsync();

    /** Starts {@link #collect} and returns at once. Cancelling the future cancels the job. */
    CompletableFuture<List<T>> collectAsync();

    /** Starts {@link #take} and returns at once. Cancelling the future cancels the job. */
    CompletableFuture<List<T>> takeAsync(int count);

    /** Starts {@link #foreach} and returns at once. Cancelling the future cancels the job. */
    CompletableFuture<@Nullable Void> foreachAsync(Effect<? super T> function);

    /** Starts {@link #foreachPartition} and returns at once. Cancelling the future cancels the job. */
    CompletableFuture<@Nullable Void> foreachPartitionAsync(Effect<Iterator<T>> function);

    /**
     * Writes each record's {@code toString()} as a line of UTF-8, into one file for each partition, {@code part-00000}
     * and so on, beside an empty {@code _SUCCESS}. The directory appears only when it is complete.
     *
     * @param directory on any Hadoop file system; it must not exist, unless {@link SaveOption#OVERWRITE} is given
     */
    void saveAsTextFile(String directory, SaveOption... options);

    /**
     * Saves the records for {@link Bobbin#objectFile}, in the manner of {@link #saveAsTextFile}. They must be {@link
     * Serializable}. The files are Hadoop sequence files whose values are arrays of records in Java serialization.
     */
    void saveAsObjectFile(String directory, SaveOption... options);

    /** Returns the number of partitions, which is the number of tasks that compute this dataset. */
    int getNumPartitions();

    /** Returns how the keys are placed in partitions, if that is known. */
    Optional<Partitioner> partitioner();

    /** Returns the {@link Bobbin} that made it. */
    Bobbin context();

    /** Returns a number that no other dataset of its {@link Bobbin} has. */
    int id();

    /** Returns what {@link #setName} gave. */
    Optional<String> name();

    /** Names it for {@link #toDebugString}, and returns this dataset. */
    Rdd<T> setName(String name);

    /** Describes how it is computed, one line for each dataset, with its shuffles and caches. */
    String toDebugString();
}
