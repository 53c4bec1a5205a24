package dev.bobbin.driver.dataset;

import dev.bobbin.HashPartitioner;
import dev.bobbin.Partitioner;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.aggregate.Aggregate;
import dev.bobbin.engine.aggregate.Combiner;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.codec.Ordering;
import dev.bobbin.engine.shuffle.RangePartitioner;
import dev.bobbin.engine.shuffle.SampleKeys;
import dev.bobbin.engine.shuffle.WriteShuffle;
import dev.bobbin.engine.sort.CoGroup;
import dev.bobbin.engine.sort.Sort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The three things that are done by key: aggregate, cogroup and sort. Each shuffles only what is not yet in place.
 *
 * <p>A shuffle into few partitions cuts each into slices, which its task works through in turn. That costs the map side
 * nothing, and the tables and sorts are then small enough for the processor's cache and seldom spill.
 */
final class ByKey {
    private static final int SAMPLES_PER_RANGE = 200;
    private static final int MOST_SAMPLES = 1_000_000;

    private static final int MOST_SLICES = 8;
    private static final int MOST_SLICES_IN_ALL = 128;

    private ByKey() {}

    /** The keys are {@code matched} if equal ones are to be brought together afterwards. */
    static Node partitioned(Context context, Node input, Partitioner partitioner, boolean matched) {
        return partitioner.equals(input.partitioner)
                ? input
                : shuffle(context, input, new WriteShuffle<>(partitioner, matched, null));
    }

    static <V extends @Nullable Object, C extends @Nullable Object> Node aggregate(
            Context context, Node input, Partitioner partitioner, Combiner<V, C> combiner) {
        if (partitioner.equals(input.partitioner)) {
            return context.then(input, new Aggregate<@Nullable Object, V, C>(combiner), true);
        }
        var shuffled =
                shuffle(context, input, new WriteShuffle<@Nullable Object, V, C>(sliced(partitioner), true, combiner));
        return Partitions.unsliced(
                context,
                context.then(shuffled, new Aggregate<@Nullable Object, C, C>(Combiner.<C>of(combiner.merge())), true),
                partitioner);
    }

    /** Its records are keys with an array of one {@link Group} for each input. */
    static Node cogroup(Context context, List<Node> inputs, Partitioner partitioner) {
        var finer = inputs.stream().anyMatch(input -> partitioner.equals(input.partitioner))
                ? partitioner
                : sliced(partitioner);
        var placed = inputs.stream()
                .map(input -> partitioned(context, input, finer, true))
                .toList();
        return Partitions.unsliced(
                context,
                context.node(Node.Recipe.aligned(new CoGroup<>(), placed), placed.getFirst().partitions, finer),
                partitioner);
    }

    static <K extends @Nullable Object> Node sort(
            Context context, Node input, Partitioner partitioner, Ordering<K> order) {
        return context.then(
                partitioned(context, input, partitioner, false), new Sort<K, @Nullable Object>(order), true);
    }

    /** Runs a job to sample the keys. */
    static <K extends @Nullable Object> Node sortAll(Context context, Node input, Ordering<K> order, int partitions) {
        Context.requirePositive(partitions);
        var samples = new ArrayList<RangePartitioner.Sample<K>>();
        if (partitions > 1) {
            long wanted = Math.min((long) SAMPLES_PER_RANGE * partitions, MOST_SAMPLES);
            var sampler = new SampleKeys<K, @Nullable Object>(
                    (int) Math.ceilDiv(wanted, Math.max(1, input.partitions.get())));
            for (byte[] packed : context.jobs()
                    .run(context.jobs().site(), input, sampler, Job.Purpose.SURVEY, null)
                    .packed()) {
                context.codecs().<RangePartitioner.Sample<K>>unpack(packed, samples::add);
            }
        }
        int slices = slicesOf(partitions);
        var finer = new RangePartitioner<K>(order, samples, partitions * slices, context.codecs());
        if (finer.numPartitions() == partitions * slices) {
            return Partitions.unsliced(context, sort(context, input, finer, order), finer.merging(slices));
        }
        return sort(context, input, new RangePartitioner<K>(order, samples, partitions, context.codecs()), order);
    }

    private static int slicesOf(int partitions) {
        return Math.clamp(MOST_SLICES_IN_ALL / partitions, 1, MOST_SLICES);
    }

    /** Hashes are placed by their high bits, so the slices of a partition are neighbours. */
    private static Partitioner sliced(Partitioner partitioner) {
        return partitioner instanceof HashPartitioner(int partitions)
                ? new HashPartitioner(partitions * slicesOf(partitions))
                : partitioner;
    }

    private static Node shuffle(Context context, Node input, WriteShuffle<?, ?, ?> writer) {
        var partitioner = writer.partitioner();
        Context.requirePositive(partitioner.numPartitions());
        return context.planner()
                .shuffle(context.jobs().site(), input, writer, partitioner.numPartitions(), partitioner);
    }
}
