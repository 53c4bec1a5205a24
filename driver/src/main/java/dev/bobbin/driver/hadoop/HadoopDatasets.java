package dev.bobbin.driver.hadoop;

import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.SaveOption;
import dev.bobbin.driver.dataset.Datasets;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.file.FormatForms;
import dev.bobbin.engine.file.HadoopSetup;
import dev.bobbin.engine.file.OutputForms;
import dev.bobbin.hadoop.Hadoop;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.OutputFormat;
import org.apache.hadoop.mapred.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Implements {@link Hadoop}. */
@SuppressWarnings("rawtypes") // As in the interface.
public final class HadoopDatasets implements Hadoop {
    private final Datasets datasets;
    private final Environment environment;
    private final int minPartitions;
    private final Configuration shared;

    public HadoopDatasets(Datasets datasets, Environment environment, int minPartitions) {
        this.datasets = datasets;
        this.environment = environment;
        this.minPartitions = minPartitions;
        this.shared = HadoopSetup.with(Map.of(), environment);
    }

    /** What the program has changed in {@link #hadoopConfiguration}. */
    public Map<String, String> overrides() {
        return HadoopSetup.overridesIn(shared, HadoopSetup.with(Map.of(), environment));
    }

    @Override
    public Configuration hadoopConfiguration() {
        return shared;
    }

    @Override
    public <K, V> PairRdd<K, V> sequenceFile(String paths, Class<K> keyClass, Class<V> valueClass) {
        return sequenceFile(paths, keyClass, valueClass, minPartitions);
    }

    @Override
    public <K, V> PairRdd<K, V> sequenceFile(String paths, Class<K> keyClass, Class<V> valueClass, int partitions) {
        return hadoopFile(paths, SequenceFileInputFormat.class, keyClass, valueClass, partitions);
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopFile(
            String paths, Class<? extends InputFormat> format, Class<K> keyClass, Class<V> valueClass) {
        return this.<K, V>hadoopFile(paths, format, keyClass, valueClass, minPartitions);
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopFile(
            String paths, Class<? extends InputFormat> format, Class<K> keyClass, Class<V> valueClass, int partitions) {
        return PairRdd.<K, V>from(
                datasets.read(paths, new FormatForms.OldApi<K, V>(format, paths), partitions, Map.of()));
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopRDD(
            Configuration configuration, Class<? extends InputFormat> format, Class<K> keyClass, Class<V> valueClass) {
        return this.<K, V>hadoopRDD(configuration, format, keyClass, valueClass, minPartitions);
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> hadoopRDD(
            Configuration configuration,
            Class<? extends InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass,
            int partitions) {
        return PairRdd.<K, V>from(datasets.read(
                "through " + format.getName(),
                new FormatForms.OldApi<K, V>(format, null),
                partitions,
                settingsOf(configuration)));
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> newAPIHadoopFile(
            String paths,
            Class<? extends org.apache.hadoop.mapreduce.InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass,
            Configuration configuration) {
        return PairRdd.<K, V>from(datasets.read(
                paths, new FormatForms.NewApi<K, V>(format, paths), minPartitions, settingsOf(configuration)));
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> newAPIHadoopRDD(
            Configuration configuration,
            Class<? extends org.apache.hadoop.mapreduce.InputFormat> format,
            Class<K> keyClass,
            Class<V> valueClass) {
        return PairRdd.<K, V>from(datasets.read(
                "through " + format.getName(),
                new FormatForms.NewApi<K, V>(format, null),
                minPartitions,
                settingsOf(configuration)));
    }

    @Override
    public void saveAsHadoopFile(
            PairRdd<?, ?> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends OutputFormat> format,
            Configuration configuration,
            SaveOption... options) {
        datasets.save(
                erased(pairs),
                new OutputForms.OldApi<>(),
                directory,
                outputSettings(configuration, keyClass, valueClass, "mapred.output.format.class", format),
                options);
    }

    @Override
    public void saveAsHadoopDataset(PairRdd<?, ?> pairs, Configuration configuration) {
        datasets.save(erased(pairs), new OutputForms.OldApi<>(), null, settingsOf(configuration));
    }

    @Override
    public void saveAsNewAPIHadoopFile(
            PairRdd<?, ?> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends org.apache.hadoop.mapreduce.OutputFormat> format,
            Configuration configuration,
            SaveOption... options) {
        datasets.save(
                erased(pairs),
                new OutputForms.NewApi<>(),
                directory,
                outputSettings(configuration, keyClass, valueClass, MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, format),
                options);
    }

    @Override
    public void saveAsNewAPIHadoopDataset(PairRdd<?, ?> pairs, Configuration configuration) {
        datasets.save(erased(pairs), new OutputForms.NewApi<>(), null, settingsOf(configuration));
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> void saveByDirectory(
            PairRdd<String, Pair<K, V>> pairs,
            String directory,
            Class<?> keyClass,
            Class<?> valueClass,
            Class<? extends org.apache.hadoop.mapreduce.OutputFormat> format,
            Configuration configuration,
            SaveOption... options) {
        datasets.save(
                datasets.sortedWithinPartitions(pairs),
                new OutputForms.ByDirectory<K, V>(),
                directory,
                outputSettings(configuration, keyClass, valueClass, MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, format),
                options);
    }

    private Map<String, String> settingsOf(Configuration configuration) {
        return HadoopSetup.overridesIn(configuration, shared);
    }

    private Map<String, String> outputSettings(
            Configuration configuration, Class<?> keyClass, Class<?> valueClass, String formatKey, Class<?> format) {
        var settings = new HashMap<>(settingsOf(configuration));
        settings.put(MRJobConfig.OUTPUT_KEY_CLASS, keyClass.getName());
        settings.put(MRJobConfig.OUTPUT_VALUE_CLASS, valueClass.getName());
        settings.put(formatKey, format.getName());
        return settings;
    }

    @SuppressWarnings("unchecked") // The format checks the types.
    private static PairRdd<Object, Object> erased(PairRdd<?, ?> pairs) {
        return (PairRdd<Object, Object>) pairs;
    }
}
