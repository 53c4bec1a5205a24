package dev.bobbin;

import dev.bobbin.spi.DriverProvider;
import org.jspecify.annotations.Nullable;

/** Spreads keys evenly by their contents, which it hashes alike in every JVM. */
public record HashPartitioner(int numPartitions) implements Partitioner {
    /** Makes one with at least 1 partition. */
    public HashPartitioner {
        if (numPartitions < 1) {
            throw new IllegalArgumentException("The number of partitions must be at least 1, but is " + numPartitions);
        }
    }

    @Override
    public int getPartition(@Nullable Object key) {
        return DriverProvider.get().partitionOf(key, numPartitions);
    }
}
