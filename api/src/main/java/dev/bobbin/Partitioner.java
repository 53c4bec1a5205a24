package dev.bobbin;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Decides which partition a key belongs to. It must give equal keys the same answer in every JVM; the driver checks a
 * sample, and fails the job if it does not.
 *
 * <p>Data that already has an equal partitioner is not shuffled again, so make yours a record or give it an {@code
 * equals}.
 */
public interface Partitioner extends Serializable {
    /** Returns the number of partitions, at least 1. */
    int numPartitions();

    /** Returns the key's partition, from 0 to {@code numPartitions() - 1}. */
    int getPartition(@Nullable Object key);

    /**
     * Returns the partitioner that an operator uses on these datasets when it is given none. That is the one with the
     * most partitions among those that they have, unless it has under a tenth of the partitions of the largest dataset
     * and fewer than the default number. Otherwise it hashes into the default number: {@code
     * bobbin.default.parallelism} if that is set, and else as many as the largest dataset has.
     */
    static Partitioner defaultFor(Rdd<?>... datasets) {
        int largest = Arrays.stream(datasets).mapToInt(Rdd::getNumPartitions).reduce(1, Math::max);
        var bobbin = datasets[0].context();
        int usual = bobbin.setting("bobbin.default.parallelism").isPresent() ? bobbin.defaultParallelism() : largest;
        return Arrays.stream(datasets)
                .flatMap(dataset -> dataset.partitioner().stream())
                .max(Comparator.comparingInt(Partitioner::numPartitions))
                .filter(best -> best.numPartitions() * 10L > largest || best.numPartitions() >= usual)
                .orElseGet(() -> new HashPartitioner(usual));
    }
}
