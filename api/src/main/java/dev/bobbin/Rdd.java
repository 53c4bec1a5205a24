package dev.bobbin;

import dev.bobbin.function.Condition;
import dev.bobbin.function.Mapper;
import dev.bobbin.function.Reducer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable dataset in partitions.
 *
 * <p>Transformations only describe a new dataset. An action runs a job that computes it, waits, and throws {@link
 * BobbinException} if the job fails. Functions are serialized with all that they capture, and every task works on its
 * own copy.
 *
 * @param <T> the type of the records, which may be null
 */
public interface Rdd<T extends @Nullable Object> {
    /** Replaces each record by the function's result. */
    <R extends @Nullable Object> Rdd<R> map(Mapper<? super T, ? extends R> function);

    /** Replaces each record by any number of records. */
    <R extends @Nullable Object> Rdd<R> flatMap(Mapper<? super T, ? extends Iterable<? extends R>> function);

    /** Keeps the records that meet the condition. */
    Rdd<T> filter(Condition<? super T> condition);

    /** Replaces each partition as a whole. The function's input is computed as it is read. */
    <R extends @Nullable Object> Rdd<R> mapPartitions(Mapper<Iterator<T>, ? extends Iterator<? extends R>> function);

    /** Replaces each record by a key and a value. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> mapToPair(
            Mapper<? super T, Pair<K, V>> function);

    /** Returns the number of partitions, which is the number of tasks that compute this dataset. */
    int getNumPartitions();

    /** Counts the records. */
    long count();

    /** Brings all records to the program, in order, as a new list. */
    List<T> collect();

    /**
     * Combines all records, in order, with an associative function.
     *
     * @throws UnsupportedOperationException if there are no records
     */
    T reduce(Reducer<T> function);

    /** Returns the {@code count} least records in their natural order, least first. */
    List<T> takeOrdered(int count);

    /** Returns the {@code count} least records, least first. Of equal records, the earlier ones come first. */
    List<T> takeOrdered(int count, Comparator<? super T> order);

    /**
     * Writes each record's {@code toString()} as a line of UTF-8, into one file for each partition: {@code part-00000}
     * and so on, and then an empty {@code _SUCCESS}.
     *
     * @param directory a directory that does not exist yet, on any Hadoop file system
     */
    void saveAsTextFile(String directory);
}
