package dev.bobbin.driver.dataset;

import static java.util.stream.Collectors.joining;

import dev.bobbin.Bobbin;
import dev.bobbin.HashPartitioner;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Partitioner;
import dev.bobbin.Rdd;
import dev.bobbin.StorageLevel;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.aggregate.Aggregate;
import dev.bobbin.engine.aggregate.Combiner;
import dev.bobbin.engine.operator.Mixers;
import dev.bobbin.engine.operator.Pipe;
import dev.bobbin.engine.operator.Steps;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.engine.shuffle.Deal;
import dev.bobbin.function.BiMapper;
import dev.bobbin.function.Condition;
import dev.bobbin.function.Mapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The half of a dataset that makes others.
 *
 * @param <S> the kind of dataset, which the operators that keep the type of the records return
 */
abstract class Dataset<T extends @Nullable Object, S extends Rdd<T>> extends Actions<T> {
    Dataset(Context context, Node node) {
        super(context, node);
    }

    abstract S like(Node other);

    @Override
    public <R extends @Nullable Object> Rdd<R> map(Mapper<? super T, ? extends R> function) {
        return this.<R>then(new Steps.Transform<T, R>(function));
    }

    @Override
    public <R extends @Nullable Object> Rdd<R> flatMap(Mapper<? super T, ? extends Iterable<? extends R>> function) {
        return this.<R>then(new Steps.Expand<T, R>(function));
    }

    @Override
    public S filter(Condition<? super T> condition) {
        return keeping(new Steps.Filter<T>(condition));
    }

    @Override
    public <R extends @Nullable Object> Rdd<R> mapPartitionsWithIndex(
            BiMapper<Integer, Iterator<T>, ? extends Iterator<? extends R>> function, boolean preservesPartitioning) {
        return new PlainDataset<R>(
                context, context.then(node, new Steps.WholePartition<T, R>(function), preservesPartitioning));
    }

    @Override
    public Rdd<List<T>> glom() {
        return this.<List<T>>then(
                new Steps.Fold<T, List<T>>(Zero.<List<T>>of(new ArrayList<T>(), context.codecs()), (list, record) -> {
                    list.add(record);
                    return list;
                }));
    }

    @Override
    public Rdd<String> pipe(List<String> command, Map<String, String> environment) {
        if (command.isEmpty() || command.getFirst().isEmpty()) {
            throw new IllegalArgumentException("The command is empty");
        }
        return then(new Pipe<T>(List.copyOf(command), Map.copyOf(environment)));
    }

    @Override
    public S union(Rdd<T> other) {
        return like(Partitions.union(context, List.of(node, context.nodeOf(other))));
    }

    @Override
    public <U extends @Nullable Object> PairRdd<T, U> cartesian(Rdd<U> other) {
        return new PairDataset<T, U>(context, Partitions.cartesian(context, node, context.nodeOf(other)));
    }

    @Override
    public <U extends @Nullable Object> PairRdd<T, U> zip(Rdd<U> other) {
        return PairRdd.<T, U>from(this.<U, Pair<T, U>>zipPartitions(other, Partitions::<T, U>inStep));
    }

    @Override
    public <U extends @Nullable Object, R extends @Nullable Object> Rdd<R> zipPartitions(
            Rdd<U> other, BiMapper<Iterator<T>, Iterator<U>, ? extends Iterator<? extends R>> function) {
        return new PlainDataset<R>(
                context, Partitions.zip(context, node, context.nodeOf(other), new Mixers.Zip<T, U, R>(function)));
    }

    @Override
    public PairRdd<T, Long> zipWithIndex() {
        return getNumPartitions() > 1 ? numbered(starts()) : zipWithUniqueId();
    }

    @Override
    public PairRdd<T, Long> zipWithUniqueId() {
        long partitions = getNumPartitions();
        return PairRdd.<T, Long>from(this.<Pair<T, Long>>then(new Steps.PerPartition<T, Pair<T, Long>>(partition -> {
            long[] seen = {0};
            return new Steps.Transform<T, Pair<T, Long>>(
                    record -> new Pair<T, Long>(record, seen[0]++ * partitions + partition));
        })));
    }

    @Override
    public S coalesce(int partitions) {
        return like(Partitions.coalesce(context, node, partitions));
    }

    @Override
    public S coalesce(int partitions, boolean shuffle) {
        return shuffle ? repartition(partitions) : coalesce(partitions);
    }

    @Override
    public S repartition(int partitions) {
        Context.requirePositive(partitions);
        return like(context.planner().shuffle(context.jobs().site(), node, new Deal<T>(partitions), partitions, null));
    }

    @Override
    public S distinct() {
        return distinct(Math.max(1, getNumPartitions()));
    }

    @Override
    public S distinct(int partitions) {
        var marked = marked(this);
        if (node.partitioner != null && partitions == getNumPartitions()) {
            // Equal records have equal keys, and so are already together.
            var unique = context.then(
                    context.nodeOf(marked),
                    new Aggregate<T, Integer, Integer>(Combiner.of((first, _) -> first)),
                    false);
            return like(context.node(
                    Node.Recipe.aligned(new Steps.Transform<Pair<T, Integer>, T>(Pair::key), List.of(unique)),
                    node.partitions,
                    node.partitioner));
        }
        return like(context.nodeOf(
                marked.reduceByKey((first, _) -> first, partitions).keys()));
    }

    @Override
    public S intersection(Rdd<T> other) {
        var both = marked(this)
                .cogroup(marked(other))
                .filter(groups -> groups.value().key().iterator().hasNext()
                        && groups.value().value().iterator().hasNext());
        return like(context.nodeOf(both.keys()));
    }

    @Override
    public S subtract(Rdd<T> other) {
        return subtract(other, Math.max(1, getNumPartitions()));
    }

    @Override
    public S subtract(Rdd<T> other, int partitions) {
        return subtract(other, new HashPartitioner(partitions));
    }

    @Override
    public S subtract(Rdd<T> other, Partitioner partitioner) {
        // Each record is its own value too, since records that are equal need not be alike.
        var kept = this.<T>keyBy(record -> record).subtractByKey(marked(other), partitioner);
        return like(context.nodeOf(kept.values()));
    }

    @Override
    public S sample(boolean withReplacement, double fraction) {
        return sample(withReplacement, fraction, new SplittableRandom().nextLong());
    }

    @Override
    public S sample(boolean withReplacement, double fraction, long seed) {
        Sampling.requireFraction(fraction, withReplacement);
        return keeping(Sampling.<T>byChance(withReplacement, _ -> fraction, seed));
    }

    @Override
    public List<Rdd<T>> randomSplit(double[] weights, long seed) {
        double[] ends = weights.clone();
        Arrays.parallelPrefix(ends, Double::sum);
        double total = ends.length == 0 ? 0 : ends[ends.length - 1];
        if (!(total > 0 && Double.isFinite(total)) || Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
            throw new IllegalArgumentException(
                    "No weight may be negative, and one must be positive, but they are " + Arrays.toString(weights));
        }
        return IntStream.range(0, ends.length)
                .<Rdd<T>>mapToObj(i ->
                        keeping(Sampling.<T>slice(i == 0 ? 0 : ends[i - 1] / total, ends[i] / total, seed)))
                .toList();
    }

    @Override
    public S cache() {
        return persist(StorageLevel.MEMORY_AND_DISK);
    }

    @Override
    public S persist(StorageLevel level) {
        context.planner().persist(node, level);
        return self();
    }

    @Override
    public S unpersist() {
        context.planner().unpersist(node);
        return self();
    }

    @Override
    public StorageLevel getStorageLevel() {
        return node.storageLevel();
    }

    @Override
    public void checkpoint() {
        context.checkpoints().mark(node);
    }

    @Override
    public Optional<String> getCheckpointFile() {
        return node.checkpointDirectory();
    }

    @Override
    public int getNumPartitions() {
        return node.partitions.get();
    }

    @Override
    public Optional<Partitioner> partitioner() {
        return Optional.ofNullable(node.partitioner);
    }

    @Override
    public Bobbin context() {
        return context.bobbin();
    }

    @Override
    public int id() {
        return node.id;
    }

    @Override
    public Optional<String> name() {
        return Optional.ofNullable(node.name);
    }

    @Override
    public S setName(String name) {
        node.name = name;
        return self();
    }

    @Override
    public String toDebugString() {
        return node.lineage().stream()
                .map(step -> "(" + step.partitions.get() + ") " + step)
                .collect(joining("\n"));
    }

    @Override
    public String toString() {
        return "Dataset " + node;
    }

    final S keeping(Step<T, T> step) {
        return like(context.then(node, step, true));
    }

    @SuppressWarnings("unchecked") // Each subclass names itself.
    private S self() {
        return (S) this;
    }

    private static <T extends @Nullable Object> PairRdd<T, Integer> marked(Rdd<T> dataset) {
        return dataset.<T, Integer>mapToPair(record -> new Pair<T, Integer>(record, 0));
    }
}
