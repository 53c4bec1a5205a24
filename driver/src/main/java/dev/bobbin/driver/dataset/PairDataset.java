package dev.bobbin.driver.dataset;

import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Partitioner;
import dev.bobbin.Quadruple;
import dev.bobbin.Rdd;
import dev.bobbin.Triple;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.aggregate.Combiner;
import dev.bobbin.engine.aggregate.DistinctCount;
import dev.bobbin.engine.codec.ContentMap;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.codec.Ordering;
import dev.bobbin.engine.operator.Joins;
import dev.bobbin.engine.operator.Lazily;
import dev.bobbin.engine.operator.Steps;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.engine.shuffle.Placement;
import dev.bobbin.engine.shuffle.RangePartitioner;
import dev.bobbin.function.BiMapper;
import dev.bobbin.function.DoubleMapper;
import dev.bobbin.function.Mapper;
import dev.bobbin.function.Reducer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link PairRdd}. */
final class PairDataset<K extends @Nullable Object, V extends @Nullable Object>
        extends Dataset<Pair<K, V>, PairRdd<K, V>> implements PairRdd<K, V> {
    PairDataset(Context context, Node node) {
        super(context, node);
    }

    @Override
    PairRdd<K, V> like(Node other) {
        return new PairDataset<K, V>(context, other);
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, W> mapValues(Mapper<? super V, ? extends W> function) {
        return this.<W>withKeys(
                node,
                new Steps.Transform<Pair<K, V>, Pair<K, W>>(
                        pair -> new Pair<K, W>(pair.key(), function.apply(pair.value()))));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, W> flatMapValues(
            Mapper<? super V, ? extends Iterable<? extends W>> function) {
        return this.<W>withKeys(
                node,
                new Steps.Expand<Pair<K, V>, Pair<K, W>>(
                        pair -> PairDataset.<K, W>under(pair.key(), function.apply(pair.value()))));
    }

    @Override
    public PairRdd<K, V> partitionBy(Partitioner partitioner) {
        return like(ByKey.partitioned(context, node, partitioner, false));
    }

    @Override
    public PairRdd<K, V> reduceByKey(Partitioner partitioner, Reducer<V> function) {
        return like(ByKey.<V, V>aggregate(context, node, partitioner, Combiner.<V>of(function)));
    }

    @Override
    public <U extends @Nullable Object> PairRdd<K, U> aggregateByKey(
            U zero, Partitioner partitioner, BiMapper<U, ? super V, U> add, Reducer<U> merge) {
        var start = Zero.<U>of(zero, context.codecs());
        return this.<U>combineByKey(value -> add.apply(start.fresh(), value), add, merge, partitioner);
    }

    @Override
    public <C extends @Nullable Object> PairRdd<K, C> combineByKey(
            Mapper<? super V, ? extends C> create,
            BiMapper<C, ? super V, C> add,
            Reducer<C> merge,
            Partitioner partitioner) {
        return new PairDataset<K, C>(
                context, ByKey.<V, C>aggregate(context, node, partitioner, new Combiner<V, C>(create, add, merge)));
    }

    @Override
    public PairRdd<K, Long> countApproxDistinctByKey(double relativeError, Partitioner partitioner) {
        return aggregateByKey(DistinctCount.empty(relativeError), partitioner, DistinctCount::add, DistinctCount::merge)
                .mapValues(DistinctCount::estimate);
    }

    @Override
    public PairRdd<K, Iterable<V>> groupByKey(Partitioner partitioner) {
        return groups(partitioner).<Iterable<V>>mapValues(groups -> PairDataset.<V>side(groups, 0));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, Pair<Iterable<V>, Iterable<W>>> cogroup(
            PairRdd<K, W> other, Partitioner partitioner) {
        return groups(partitioner, other)
                .<Pair<Iterable<V>, Iterable<W>>>mapValues(
                        groups -> new Pair<>(PairDataset.<V>side(groups, 0), PairDataset.<W>side(groups, 1)));
    }

    @Override
    public <W extends @Nullable Object, X extends @Nullable Object>
            PairRdd<K, Triple<Iterable<V>, Iterable<W>, Iterable<X>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, Partitioner partitioner) {
        return groups(partitioner, second, third)
                .<Triple<Iterable<V>, Iterable<W>, Iterable<X>>>mapValues(groups -> new Triple<>(
                        PairDataset.<V>side(groups, 0),
                        PairDataset.<W>side(groups, 1),
                        PairDataset.<X>side(groups, 2)));
    }

    @Override
    public <W extends @Nullable Object, X extends @Nullable Object, Y extends @Nullable Object>
            PairRdd<K, Quadruple<Iterable<V>, Iterable<W>, Iterable<X>, Iterable<Y>>> cogroup(
                    PairRdd<K, W> second, PairRdd<K, X> third, PairRdd<K, Y> fourth, Partitioner partitioner) {
        return groups(partitioner, second, third, fourth)
                .<Quadruple<Iterable<V>, Iterable<W>, Iterable<X>, Iterable<Y>>>mapValues(groups -> new Quadruple<>(
                        PairDataset.<V>side(groups, 0),
                        PairDataset.<W>side(groups, 1),
                        PairDataset.<X>side(groups, 2),
                        PairDataset.<Y>side(groups, 3)));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other, Partitioner partitioner) {
        return joined(other, partitioner, new Joins.Pairing(false, false));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, Pair<V, Optional<W>>> leftOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner) {
        return joined(other, partitioner, new Joins.Pairing(false, true));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, W>> rightOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner) {
        return joined(other, partitioner, new Joins.Pairing(true, false));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, Pair<Optional<V>, Optional<W>>> fullOuterJoin(
            PairRdd<K, W> other, Partitioner partitioner) {
        return joined(other, partitioner, new Joins.Pairing(true, true));
    }

    @Override
    public <W extends @Nullable Object> PairRdd<K, V> subtractByKey(PairRdd<K, W> other, Partitioner partitioner) {
        return groups(partitioner, other.mapValues(_ -> 0))
                .<V>flatMapValues(groups -> groups[1].count() == 0 ? PairDataset.<V>side(groups, 0) : List.<V>of());
    }

    @Override
    public PairRdd<K, V> sortByKey(boolean ascending, int partitions) {
        return sorted(Ordering.<K>natural(ascending), partitions);
    }

    @Override
    public PairRdd<K, V> sortByKey(Comparator<? super K> order, boolean ascending, int partitions) {
        return sorted(Ordering.<K>of(order, ascending), partitions);
    }

    @Override
    public PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner) {
        return like(ByKey.<K>sort(context, node, partitioner, Ordering.<K>natural(true)));
    }

    @Override
    public PairRdd<K, V> repartitionAndSortWithinPartitions(Partitioner partitioner, Comparator<? super K> order) {
        return like(ByKey.<K>sort(context, node, partitioner, Ordering.<K>of(order, true)));
    }

    @Override
    public PairRdd<K, V> filterByRange(K lower, K upper) {
        return between(Ordering.<K>natural(true), lower, upper);
    }

    @Override
    public PairRdd<K, V> filterByRange(Comparator<? super K> order, K lower, K upper) {
        return between(Ordering.<K>of(order, true), lower, upper);
    }

    @Override
    public PairRdd<K, V> sampleByKey(boolean withReplacement, Map<K, Double> fractions, long seed) {
        var fractionOf = lookUp(fractions, withReplacement);
        return keeping(Sampling.<Pair<K, V>>byChance(withReplacement, pair -> fractionOf.apply(pair.key()), seed));
    }

    @Override
    public PairRdd<K, V> sampleByKeyExact(boolean withReplacement, Map<K, Double> fractions, long seed) {
        var fractionOf = lookUp(fractions, withReplacement);
        return this.<V>withKeys(
                context.nodeOf(groups(Partitioner.defaultFor(this))),
                Sampling.<Pair<K, Group<?>[]>, Pair<K, V>>seeded(
                        seed,
                        random -> new Steps.Expand<Pair<K, Group<?>[]>, Pair<K, V>>(groups -> PairDataset.<K, V>under(
                                groups.key(),
                                Sampling.<V>exactly(
                                        PairDataset.<V>side(groups.value(), 0),
                                        fractionOf.apply(groups.key()),
                                        withReplacement,
                                        random)))));
    }

    @Override
    public Map<K, V> collectAsMap() {
        var map = new ContentMap<K, V>();
        this.<Pair<K, V>>forEachResult(node, pair -> map.put(pair.key(), pair.value()));
        return map;
    }

    @Override
    public Map<K, V> reduceByKeyLocally(Reducer<V> function) {
        return reduceByKey(function).collectAsMap();
    }

    @Override
    public List<V> lookup(K key) {
        var wanted = Zero.<K>of(key, context.codecs());
        var values = this.<Pair<K, V>>then(new Steps.PerPartition<Pair<K, V>, Pair<K, V>>(_ -> {
                    K copy = wanted.fresh();
                    return new Steps.Filter<Pair<K, V>>(pair -> Contents.equal(copy, pair.key()));
                }))
                .<V>map(Pair::value);
        return node.partitioner == null
                ? values.collect()
                : values.collectPartitions(Placement.of(key, node.partitioner)).getFirst();
    }

    private PairRdd<K, Group<?>[]> groups(Partitioner partitioner, Rdd<?>... others) {
        var inputs = Stream.concat(Stream.of(node), Arrays.stream(others).map(context::nodeOf))
                .toList();
        return new PairDataset<K, Group<?>[]>(context, ByKey.cogroup(context, inputs, partitioner));
    }

    private <J> PairRdd<K, J> joined(Rdd<?> other, Partitioner partitioner, Joins.Pairing pairing) {
        return this.<J>withKeys(
                context.nodeOf(groups(partitioner, other)),
                new Steps.Expand<Pair<@Nullable Object, Group<?>[]>, Object>(pairing));
    }

    private PairRdd<K, V> sorted(Ordering<K> order, int partitions) {
        return like(ByKey.<K>sortAll(context, node, order, partitions));
    }

    private PairRdd<K, V> between(Ordering<K> order, K lower, K upper) {
        var candidates = node;
        if (node.partitioner instanceof RangePartitioner<?> ranges
                && Objects.equals(ranges.order().given(), order.given())) {
            int one = ranges.getPartition(lower);
            int other = ranges.getPartition(upper);
            candidates = Partitions.only(context, node, Math.min(one, other), Math.max(one, other));
        }
        var bounds = Zero.of(new Pair<K, K>(lower, upper), context.codecs());
        return this.<V>withKeys(candidates, new Steps.PerPartition<Pair<K, V>, Pair<K, V>>(_ -> {
            var range = bounds.fresh();
            return new Steps.Filter<Pair<K, V>>(pair ->
                    order.compare(range.key(), pair.key()) <= 0 && order.compare(pair.key(), range.value()) <= 0);
        }));
    }

    private DoubleMapper<K> lookUp(Map<K, Double> fractions, boolean withReplacement) {
        fractions.values().forEach(fraction -> Sampling.requireFraction(fraction, withReplacement));
        var byContent = new ContentMap<K, Double>();
        byContent.putAll(fractions);
        var shared = context.bobbin().broadcast(byContent);
        return key -> {
            var fraction = shared.value().get(key);
            if (fraction == null) {
                throw new TaskAbort(
                        "No fraction was given for the key " + key + ". Give one for every key, or filter first.",
                        null);
            }
            return fraction;
        };
    }

    /** A step that leaves the keys as they are, and so keeps the partitioner. */
    private <W extends @Nullable Object> PairRdd<K, W> withKeys(Node input, Step<?, ?> step) {
        return new PairDataset<K, W>(context, context.then(input, step, true));
    }

    private static <K extends @Nullable Object, V extends @Nullable Object> Iterable<Pair<K, V>> under(
            K key, Iterable<? extends V> values) {
        return Lazily.<V, Pair<K, V>>map(values, value -> new Pair<K, V>(key, value));
    }

    @SuppressWarnings("unchecked") // The groups are in the order of the datasets.
    private static <V extends @Nullable Object> Group<V> side(Group<?>[] groups, int index) {
        return (Group<V>) groups[index];
    }
}
