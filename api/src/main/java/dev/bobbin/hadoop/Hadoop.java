package dev.bobbin.hadoop;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.SaveOption;
import dev.bobbin.spi.DriverProvider;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.OutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes datasets through Hadoop's {@code InputFormat} and {@code OutputFormat}, of the old API ({@code
 * mapred}) and the new ({@code mapreduce}).
 *
 * {@snippet :
 * var hadoop = Hadoop.of(bobbin);
 * Rdd<Group> rows = hadoop.newAPIHadoopFile("events/", ExampleInputFormat.class, Void.class, Group.class).values();
 * }
 *
 * <p>Each record that is read is its own object, even where the format reuses a {@code Writable} or returns one object again and again, so it can be cached, shuffled and
 * collected as it is. A configuration is copied when it is given, and adds to {@link #hadoopConfiguration}. Output to a
 * directory appears only when it is complete, as that of {@link Rdd#saveAsTextFile} does.
 */
@SuppressWarnings("rawtypes") // The class literal of a generic format is raw.
public interface Hadoop {
    /** Returns the Hadoop side of a {@link Bobbin}. */
    static Hadoop of(Bobbin bobbin) {
        return DriverProvider.get().extension(bobbin, Hadoop.class);
    }

    /** Returns the configuration for all files, text included. Changes apply to datasets and saves that come later. */
    Configuration hadoopConfiguration();

    /** As {@link #sequenceFile(String, Class, Class, int)}, with {@link Bobbin#defaultMinPartitions}. */
    <K, V> PairRdd<K, V> sequenceFile(String paths, Class<K> keyClass, Class<V> valueClass);

    /** Reads sequence files, into at least about that many partitions. */
    <K, V> PairRdd<K, V> sequenceFile(String paths, Class<K> keyClass, Class<V> valueClass, int minPartitions);

    /** As {@link #hadoopFile(String, Class, Class, Class, int)}, with {@link Bobbin#defaultMinPartitions}. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopFile(
            String paths, Class<? extends InputFormat> format, Class<K> keyClass, Class<V> valueClass);

    /** Reads files in a format of the old API, into at least about that many partitions. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopFile(
            String paths,
            Class<? extends InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass,
            int minPartitions);

    /** As {@link #hadoopRDD(Configuration, Class, Class, Class, int)}, with {@link Bobbin#defaultMinPartitions}. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopRDD(
            Configuration configuration, Class<? extends InputFormat> format, Class<K> keyClass, Class<V> valueClass);

    /** Reads whatever the configuration names, files or not, through a format of the old API. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopRDD(
            Configuration configuration,
            Class<? extends InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass,
            int minPartitions);

    /** Reads files in a format of the new API. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> newAPIHadoopFile(
            String paths,
            Class<? extends org.apache.hadoop.mapreduce.InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass) {
        return newAPIHadoopFile(paths, format, keyClass, valueClass, new Configuration(false));
    }

    /** Reads files in a format of the new API, with the format's own settings. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> newAPIHadoopFile(
            String paths,
            Class<? extends org.apache.hadoop.mapreduce.InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass,
            Configuration configuration);

    /** Reads whatever the configuration names, files or not, through a format of the new API. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> newAPIHadoopRDD(
            Configuration configuration,
            Class<? extends org.apache.hadoop.mapreduce.InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass);

    /** Saves pairs in a format of the old API. */
    default void saveAsHadoopFile(
            PairRdd<?, ?> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends OutputFormat> format,
            SaveOption... options) {
        saveAsHadoopFile(pairs, directory, keyClass, valueClass, format, new Configuration(false), options);
    }

    /** Saves pairs in a format of the old API, with the format's own settings. */
    void saveAsHadoopFile(
            PairRdd<?, ?> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends OutputFormat> format,
            Configuration configuration,
            SaveOption... options);

    /** Saves pairs, to files or not, through the format of the old API that the configuration names. */
    void saveAsHadoopDataset(PairRdd<?, ?> pairs, Configuration configuration);

    /** Saves pairs in a format of the new API. */
    default void saveAsNewAPIHadoopFile(
            PairRdd<?, ?> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends org.apache.hadoop.mapreduce.OutputFormat> format,
            SaveOption... options) {
        saveAsNewAPIHadoopFile(pairs, directory, keyClass, valueClass, format, new Configuration(false), options);
    }

    /** Saves pairs in a format of the new API, with the format's own settings. */
    void saveAsNewAPIHadoopFile(
            PairRdd<?, ?> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends org.apache.hadoop.mapreduce.OutputFormat> format,
            Configuration configuration,
            SaveOption... options);

    /** Saves pairs, to files or not, through the format of the new API that the configuration names. */
    void saveAsNewAPIHadoopDataset(PairRdd<?, ?> pairs, Configuration configuration);

    /**
     * Saves pairs in a file format of the new API, each in the subdirectory that it is keyed by, such as {@code
     * dt=2027-01-05}. Each partition writes one file in each subdirectory for which it has pairs.
     */
    <K extends @Nullable Object, V extends @Nullable Object> void saveByDirectory(
            PairRdd<String, Pair<K, V>> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends org.apache.hadoop.mapreduce.OutputFormat> format,
            Configuration configuration,
            SaveOption... options);
}
