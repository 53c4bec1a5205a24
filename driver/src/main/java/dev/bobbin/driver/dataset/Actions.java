package dev.bobbin.driver.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.bobbin.BobbinException;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Partitioner;
import dev.bobbin.Rdd;
import dev.bobbin.SaveOption;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.driver.plan.JobRunner;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.aggregate.DistinctCount;
import dev.bobbin.engine.codec.Ordering;
import dev.bobbin.engine.file.ObjectFiles;
import dev.bobbin.engine.file.OutputForms;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.operator.Lazily;
import dev.bobbin.engine.operator.Steps;
import dev.bobbin.engine.operator.Summary;
import dev.bobbin.engine.operator.Terminals;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.function.BiMapper;
import dev.bobbin.function.Effect;
import dev.bobbin.function.Reducer;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The half of a dataset that runs jobs. */
abstract class Actions<T extends @Nullable Object> implements Rdd<T> {
    private static final int TAKE_GROWTH = 4;

    final Context context;
    final Node node;

    /** Puts each key, a number, in the partition of that number. */
    private record Numbered(int numPartitions) implements Partitioner {
        @Override
        public int getPartition(@Nullable Object key) {
            return (Integer) requireNonNull(key);
        }
    }

    Actions(Context context, Node node) {
        this.context = context;
        this.node = node;
    }

    @Override
    public long count() {
        return Arrays.stream(counts(Job.Purpose.RESULTS)).sum();
    }

    @Override
    public long countApproxDistinct(double relativeError) {
        return DistinctCount.estimate(
                aggregate(DistinctCount.empty(relativeError), DistinctCount::add, DistinctCount::merge));
    }

    @Override
    public List<T> collect() {
        return unpack(fetch(node, null).packed());
    }

    @Override
    public List<List<T>> collectPartitions(int... partitions) {
        Arrays.stream(partitions).forEach(partition -> Objects.checkIndex(partition, getNumPartitions()));
        return Arrays.stream(fetch(node, partitions.clone()).packed())
                .map(packed -> this.<T>unpack(packed))
                .collect(toCollection(ArrayList::new));
    }

    @Override
    public Iterator<T> toLocalIterator() {
        var site = context.jobs().site();
        long[] version = {Long.MAX_VALUE};
        Iterable<Integer> partitions = IntStream.range(0, getNumPartitions())::iterator;
        return Lazily.<Integer, T>flatMap(partitions, partition -> {
                    var results = context.jobs()
                            .run(site, node, new Terminals.Collect<T>(), Job.Purpose.RESULTS, new int[] {partition});
                    if (results.version() > version[0]) {
                        throw new BobbinException(
                                "Part of the input of " + site
                                        + " was lost and came out differently when computed again, after the program had been given records from the first version. Iterate again, or make its functions deterministic.");
                    }
                    version[0] = results.version();
                    return unpack(results.packed());
                })
                .iterator();
    }

    @Override
    public List<T> take(int count) {
        requireCount(count);
        var taken = new ArrayList<T>();
        long version = Long.MAX_VALUE;
        for (int scanned = 0; taken.size() < count && scanned < getNumPartitions(); ) {
            int end = Math.clamp(scanned * (1L + TAKE_GROWTH), scanned + 1, getNumPartitions());
            var results = fetch(
                    context.then(node, new Steps.Limit<T>(count - taken.size()), false),
                    IntStream.range(scanned, end).toArray());
            if (results.version() > version) {
                // What was taken came from a shuffle that has since changed.
                return take(count);
            }
            version = results.version();
            scanned = end;
            var found = this.<T>unpack(results.packed());
            taken.addAll(found.subList(0, Math.min(found.size(), count - taken.size())));
        }
        return taken;
    }

    @Override
    public List<T> takeOrdered(int count) {
        return takeOrdered(count, Ordering.<T>natural(true));
    }

    @Override
    public List<T> top(int count) {
        return takeOrdered(count, Ordering.<T>natural(false));
    }

    @Override
    public List<T> takeOrdered(int count, Comparator<? super T> order) {
        requireCount(count);
        return count == 0 ? new ArrayList<>() : summarize(node, new Summary.Least<T>(count, order));
    }

    @Override
    public List<T> takeSample(boolean withReplacement, int count, long seed) {
        requireCount(count);
        if (!withReplacement) {
            var drawn = this.<Pair<Long, T>>then(Sampling.<T, Pair<Long, T>>seeded(
                    seed,
                    random -> new Steps.Transform<T, Pair<Long, T>>(
                            record -> new Pair<Long, T>(random.nextLong(), record))));
            var order =
                    (Comparator<Pair<Long, T>> & Serializable) (left, right) -> Long.compare(left.key(), right.key());
            return drawn.takeOrdered(count, order).stream().map(Pair::value).collect(toCollection(ArrayList::new));
        }
        var starts = starts();
        long total = starts.getLast();
        long[] draws = total == 0
                ? new long[0]
                : new SplittableRandom(seed).longs(count, 0, total).toArray();
        try (var wanted =
                context.bobbin().broadcast(Arrays.stream(draws).sorted().toArray())) {
            var found = new HashMap<Long, T>();
            numbered(starts)
                    .filter(pair -> Arrays.binarySearch(wanted.value(), pair.value()) >= 0)
                    .collect()
                    .forEach(pair -> found.put(pair.value(), pair.key()));
            return Arrays.stream(draws).mapToObj(found::get).collect(toCollection(ArrayList::new));
        }
    }

    @Override
    public T reduce(Reducer<T> function) {
        return treeReduce(function, 1);
    }

    @Override
    public T treeReduce(Reducer<T> function, int depth) {
        var reduction = new Summary.Reduction<T>(function);
        var partial = context.then(node, new Steps.Summarize<T>(reduction), false);
        var result = merge(narrow(partial, function, depth), reduction);
        if (result.isEmpty()) {
            throw new UnsupportedOperationException("An empty dataset cannot be reduced");
        }
        return result.getFirst();
    }

    @Override
    public <U extends @Nullable Object> U aggregate(U zero, BiMapper<U, ? super T, U> add, Reducer<U> merge) {
        return treeAggregate(zero, add, merge, 1);
    }

    @Override
    public <U extends @Nullable Object> U treeAggregate(
            U zero, BiMapper<U, ? super T, U> add, Reducer<U> merge, int depth) {
        var start = Zero.<U>of(zero, context.codecs());
        var partial = context.then(node, new Steps.Fold<T, U>(start, add), false);
        var kept = new Summary.Reduction<U>(merge).start();
        accept(kept, start.fresh(context.codecs()));
        this.<U>forEachResult(narrow(partial, merge, depth), result -> accept(kept, result));
        return kept.result().getFirst();
    }

    @Override
    public void foreach(Effect<? super T> function) {
        runForEffect(new Steps.Filter<T>(record -> {
            function.accept(record);
            return false;
        }));
    }

    @Override
    public void foreachPartition(Effect<Iterator<T>> function) {
        runForEffect(new Steps.WholePartition<T, T>((_, records) -> {
            function.accept(records);
            return Collections.<T>emptyIterator();
        }));
    }

    @Override
    public CompletableFuture<Long> countAsync() {
        return context.jobs().detach(this::count);
    }

    @Override
    public CompletableFuture<List<T>> collectAsync() {
        return context.jobs().<List<T>>detach(this::collect);
    }

    @Override
    public CompletableFuture<List<T>> takeAsync(int count) {
        return context.jobs().<List<T>>detach(() -> take(count));
    }

    @Override
    public CompletableFuture<@Nullable Void> foreachAsync(Effect<? super T> function) {
        return context.jobs().<@Nullable Void>detach(() -> {
            foreach(function);
            return null;
        });
    }

    @Override
    public CompletableFuture<@Nullable Void> foreachPartitionAsync(Effect<Iterator<T>> function) {
        return context.jobs().<@Nullable Void>detach(() -> {
            foreachPartition(function);
            return null;
        });
    }

    @Override
    public void saveAsTextFile(String directory, SaveOption... options) {
        new Datasets(context).<T>save(this, new OutputForms.Lines<T>(), directory, Map.of(), options);
    }

    @Override
    public void saveAsObjectFile(String directory, SaveOption... options) {
        new Datasets(context)
                .save(
                        this.<Pair<Object, Object>>mapPartitions(ObjectFiles::<T>encode),
                        new OutputForms.OldApi<>(),
                        directory,
                        ObjectFiles.OUTPUT_SETTINGS,
                        options);
    }

    final <R extends @Nullable Object> Rdd<R> then(Step<T, R> step) {
        return new PlainDataset<R>(context, context.then(node, step, false));
    }

    /** How many records come before each partition, and then how many there are in all. It runs a job. */
    final List<Long> starts() {
        long[] ends = counts(Job.Purpose.SURVEY);
        Arrays.parallelPrefix(ends, Long::sum);
        return LongStream.concat(LongStream.of(0), Arrays.stream(ends)).boxed().toList();
    }

    final PairRdd<T, Long> numbered(List<Long> starts) {
        return PairRdd.<T, Long>from(this.<Pair<T, Long>>mapPartitionsWithIndex((partition, records) ->
                Partitions.<T>numbered(records, starts.get(partition), starts.get(partition + 1))));
    }

    /** Collects what a step makes of the records, for a look ahead. */
    final <R extends @Nullable Object> List<R> survey(Step<T, R> step) {
        var source = context.then(node, step, false);
        return this.<R>unpack(context.jobs()
                .run(source.site, source, new Terminals.Collect<R>(), Job.Purpose.SURVEY, null)
                .packed());
    }

    final JobRunner.Results fetch(Node source, int @Nullable [] partitions) {
        return context.jobs()
                .run(
                        source == node ? context.jobs().site() : source.site,
                        source,
                        new Terminals.Collect<>(),
                        Job.Purpose.RESULTS,
                        partitions);
    }

    /** Gives the records of a dataset to the consumer, in order. */
    final <R extends @Nullable Object> void forEachResult(Node source, Consumer<R> consumer) {
        for (byte[] packed : fetch(source, null).packed()) {
            context.codecs().<R>unpack(packed, consumer);
        }
    }

    static <R extends @Nullable Object> void accept(Sink<R> merger, R result) {
        try {
            merger.accept(result);
        } catch (Exception e) {
            throw new BobbinException("Merging the tasks' results failed on the driver: " + e, e);
        }
    }

    private long[] counts(Job.Purpose purpose) {
        byte[][] results = context.jobs()
                .run(context.jobs().site(), node, new Terminals.Count<T>(), purpose, null)
                .packed();
        return Arrays.stream(results)
                .mapToLong(packed -> context.codecs().chunk(packed).reader().<Long>next())
                .toArray();
    }

    private <R extends @Nullable Object> List<R> unpack(byte[]... results) {
        var records = new ArrayList<R>();
        for (byte[] packed : results) {
            context.codecs().<R>unpack(packed, records::add);
        }
        return records;
    }

    private List<T> summarize(Node source, Summary<T> summary) {
        return merge(context.then(source, new Steps.Summarize<T>(summary), false), summary);
    }

    private List<T> merge(Node partial, Summary<T> summary) {
        var kept = summary.start();
        this.<T>forEachResult(partial, record -> accept(kept, record));
        return kept.result();
    }

    /** Merges the results of neighbouring partitions, in order, until a further round would not pay. */
    private <U extends @Nullable Object> Node narrow(Node partial, Reducer<U> merge, int depth) {
        if (depth < 1) {
            throw new IllegalArgumentException("The depth must be at least 1, but is " + depth);
        }
        int partitions = getNumPartitions();
        int fan = Math.max(2, (int) Math.ceil(Math.pow(partitions, 1.0 / depth)));
        Rdd<U> results = new PlainDataset<U>(context, partial);
        while (partitions > fan + Math.ceilDiv(partitions, fan)) {
            partitions = Math.ceilDiv(partitions, fan);
            var numbered = ((Actions<U>) results)
                    .<Pair<Integer, U>>then(
                            new Steps.PerPartition<U, Pair<Integer, U>>(partition -> new Steps.Transform<
                                    U, Pair<Integer, U>>(result -> new Pair<Integer, U>(partition / fan, result))));
            results = PairRdd.<Integer, U>from(numbered)
                    .reduceByKey(new Numbered(partitions), merge)
                    .values();
        }
        return context.nodeOf(results);
    }

    private void runForEffect(Step<T, T> step) {
        var effects = context.then(node, step, false);
        context.jobs().run(effects.site, effects, new Terminals.Count<T>(), Job.Purpose.EFFECTS, null);
    }

    private static void requireCount(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("Cannot take " + count + " records");
        }
    }
}
