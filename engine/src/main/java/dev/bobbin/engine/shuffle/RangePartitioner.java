package dev.bobbin.engine.shuffle;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Partitioner;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Ordering;
import dev.bobbin.engine.shared.Surroundings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each partition the keys up to its bound, and the last one the rest. Two are never equal. */
public final class RangePartitioner<K extends @Nullable Object> implements Partitioner {
    /** A sampled key, which stands for {@code weight} of them. */
    public record Sample<K extends @Nullable Object>(K key, double weight) {}

    private final Ordering<K> order;
    private final int partitions;

    /** As records are packed, since keys need not be Serializable. */
    private final byte[] packedBounds;

    private final transient @Nullable Codecs home;
    private transient volatile @Nullable Bounds<K> unpacked;

    private record Bounds<K extends @Nullable Object>(List<K> keys, long[] prefixes) {}

    /** Chooses bounds that share out the samples' weight evenly. With few distinct keys there are fewer partitions. */
    public RangePartitioner(Ordering<K> order, List<Sample<K>> samples, int wanted, Codecs codecs) {
        this(order, codecs, boundsOf(order, samples, wanted));
    }

    private RangePartitioner(Ordering<K> order, Codecs codecs, List<K> bounds) {
        this.order = order;
        this.partitions = bounds.size() + 1;
        this.packedBounds = codecs.pack(bounds);
        this.home = codecs;
    }

    /** On the driver, returns one whose partitions are each that many of these. */
    public RangePartitioner<K> merging(int neighbours) {
        var bounds = unpack().keys();
        return new RangePartitioner<K>(
                order,
                requireNonNull(home),
                IntStream.range(1, partitions / neighbours)
                        .<K>mapToObj(i -> bounds.get(i * neighbours - 1))
                        .toList());
    }

    private static <K extends @Nullable Object> List<K> boundsOf(
            Ordering<K> order, List<Sample<K>> samples, int wanted) {
        samples.sort((left, right) -> order.compare(left.key(), right.key()));
        double total = samples.stream().mapToDouble(Sample::weight).sum();
        var bounds = new ArrayList<K>();
        double passed = 0;
        for (var sample : samples) {
            passed += sample.weight();
            if (bounds.size() + 1 < wanted
                    && passed >= total * (bounds.size() + 1) / wanted
                    && (bounds.isEmpty() || order.compare(bounds.getLast(), sample.key()) < 0)) {
                bounds.add(sample.key());
            }
        }
        return bounds;
    }

    public Ordering<K> order() {
        return order;
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // A key of another type fails when it is compared.
    public int getPartition(@Nullable Object key) {
        var bounds = unpacked != null ? unpacked : unpack();
        long prefix = order.prefix((K) key);
        int low = 0;
        for (int high = partitions - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            long bound = bounds.prefixes()[middle];
            boolean beyond =
                    prefix == bound ? order.compare((K) key, bounds.keys().get(middle)) > 0 : prefix > bound;
            low = beyond ? middle + 1 : low;
            high = beyond ? high : middle;
        }
        return low;
    }

    private Bounds<K> unpack() {
        var keys = new ArrayList<K>();
        (home != null ? home : Surroundings.current().environment().codecs()).<K>unpack(packedBounds, keys::add);
        var bounds = new Bounds<K>(keys, keys.stream().mapToLong(order::prefix).toArray());
        unpacked = bounds;
        return bounds;
    }
}
