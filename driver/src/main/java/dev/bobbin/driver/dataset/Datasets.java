package dev.bobbin.driver.dataset;

import dev.bobbin.DoubleRdd;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.SaveOption;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.driver.plan.Layout;
import dev.bobbin.driver.plan.Lazy;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.codec.Ordering;
import dev.bobbin.engine.file.InputForm;
import dev.bobbin.engine.file.OutputForm;
import dev.bobbin.engine.file.Piece;
import dev.bobbin.engine.file.ReadInput;
import dev.bobbin.engine.file.WriteOutput;
import dev.bobbin.engine.operator.Sources;
import dev.bobbin.engine.sort.Sort;
import dev.bobbin.scheduler.Preference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the datasets that a program starts from, and saves those that it ends with. */
public final class Datasets {
    private final Context context;

    public Datasets(Context context) {
        this.context = context;
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> pairs(
            Rdd<Pair<K, V>> dataset) {
        var plain = (Actions<Pair<K, V>>) dataset;
        return new PairDataset<K, V>(plain.context, plain.node);
    }

    public static DoubleRdd doubles(Rdd<Double> dataset) {
        var plain = (Actions<Double>) dataset;
        return new DoubleDataset(plain.context, plain.node);
    }

    public <T extends @Nullable Object> Rdd<T> of(Node node) {
        return new PlainDataset<T>(context, node);
    }

    public <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values, int partitions) {
        Context.requirePositive(partitions);
        var all = new ArrayList<T>(values);
        var slices = new byte[partitions][];
        Arrays.setAll(
                slices,
                i -> context.codecs()
                        .pack(all.subList(
                                Partitions.start(i, partitions, all.size()),
                                Partitions.start(i + 1, partitions, all.size()))));
        var layout = new Layout.Splits(partitions, partition -> slices[partition], List.of());
        return of(context.node(
                new Node.Recipe(new Sources.Given<T>(), List.of(), null, () -> layout), () -> partitions, null));
    }

    public <T extends @Nullable Object> Rdd<T> union(List<? extends Rdd<T>> datasets) {
        return of(
                Partitions.union(context, datasets.stream().map(context::nodeOf).toList()));
    }

    /** The input is called {@code what} in messages. */
    public <T extends @Nullable Object> Rdd<T> read(
            String what, InputForm<T> form, int minPartitions, Map<String, String> settings) {
        Context.requirePositive(minPartitions);
        var read = new ReadInput<T>(form, withOverrides(settings));
        var layout = new Lazy<>(() ->
                layoutOf(read.plan(what, minPartitions, context.bobbin().defaultParallelism(), context.environment())));
        return of(context.node(
                new Node.Recipe(read, List.of(), null, layout::get),
                new Lazy<>(() -> layout.get().partitions()),
                null));
    }

    public <T extends @Nullable Object> void save(
            Rdd<T> dataset,
            OutputForm<T> form,
            @Nullable String directory,
            Map<String, String> settings,
            SaveOption... options) {
        var site = context.jobs().site();
        var node = context.nodeOf(dataset);
        var destination = new WriteOutput.Destination(directory, withOverrides(settings), Set.copyOf(List.of(options)));
        WriteOutput.<T>save(
                        form,
                        destination,
                        context.environment(),
                        writer -> context.jobs().run(site, node, writer, Job.Purpose.EFFECTS, null))
                .ifPresent(context.overwritten()::add);
    }

    /** Sorts each partition by key, where it is. */
    public <V extends @Nullable Object> Rdd<Pair<String, V>> sortedWithinPartitions(PairRdd<String, V> pairs) {
        return of(context.then(context.nodeOf(pairs), new Sort<String, V>(Ordering.natural(true)), true));
    }

    private Map<String, String> withOverrides(Map<String, String> settings) {
        var all = new HashMap<>(context.hadoopOverrides().get());
        all.putAll(settings);
        return Map.copyOf(all);
    }

    private Layout.Splits layoutOf(List<List<Piece>> partitions) {
        var overwritten = context.overwritten();
        int before = overwritten.size();
        Predicate<Piece> replaced = piece -> overwritten.size() > before
                && overwritten.stream().skip(before).anyMatch(place -> (piece.file() + "/").startsWith(place + "/"));
        var preferences = partitions.stream()
                .map(pieces -> Collections.max(pieces, Comparator.comparingLong(Piece::bytes)))
                .map(largest -> new Preference(List.of(), largest.hosts(), largest.racks(), largest.bytes()))
                .toList();
        return new Layout.Splits(
                partitions.size(), partition -> ReadInput.splitOf(partitions.get(partition), replaced), preferences);
    }
}
