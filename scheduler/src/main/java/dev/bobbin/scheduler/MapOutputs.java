package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Command.ShuffleLocations;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Where a map stage's output lies. An entry is current only while its partition is done. */
final class MapOutputs {
    /** The executors that may have files of this stage, current or not. */
    final Set<Worker> holders = new LinkedHashSet<>();

    private final int stage;
    private final int[] executors;
    private final long[] tasks;
    private final long[] checksums;
    private final BitSet everComputed = new BitSet();

    MapOutputs(int stage, int partitions) {
        this.stage = stage;
        executors = new int[partitions];
        tasks = new long[partitions];
        checksums = new long[partitions];
    }

    /** Records an output, and returns whether it differs from the one that the partition had before. */
    boolean replace(Attempt attempt, long checksum) {
        int partition = attempt.partition;
        boolean differs = everComputed.get(partition) && checksums[partition] != checksum;
        everComputed.set(partition);
        executors[partition] = attempt.worker.id;
        tasks[partition] = attempt.id;
        checksums[partition] = checksum;
        return differs;
    }

    int executorOf(int partition) {
        return executors[partition];
    }

    long taskOf(int partition) {
        return tasks[partition];
    }

    ShuffleLocations snapshot() {
        return new ShuffleLocations(stage, executors.clone(), tasks.clone());
    }
}
