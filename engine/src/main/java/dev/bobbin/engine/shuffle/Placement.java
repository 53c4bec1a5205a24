package dev.bobbin.engine.shuffle;

import dev.bobbin.HashPartitioner;
import dev.bobbin.Partitioner;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.codec.Contents;
import org.jspecify.annotations.Nullable;

/** Finds a key's partition. Every kind of partitioner goes through here, on executors and on the driver. */
public final class Placement {
    private Placement() {}

    public static int of(@Nullable Object key, Partitioner partitioner) {
        if (partitioner instanceof HashPartitioner(int partitions)) {
            return Contents.partitionOf(Contents.hash(key), partitions);
        }
        int partition = partitioner.getPartition(key);
        if (partition < 0 || partition >= partitioner.numPartitions()) {
            throw new TaskAbort(
                    "%s put the key %s in partition %d, but has only 0 to %d. For a hash, use Math.floorMod."
                            .formatted(
                                    partitioner.getClass().getName(), key, partition, partitioner.numPartitions() - 1),
                    null);
        }
        return partition;
    }
}
