package dev.bobbin.engine.shuffle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The map outputs that one executor holds, by the task that wrote them. */
public final class ShuffleStore {
    /** Anything larger gains little from skipping the page cache. */
    private static final long LARGEST_IN_MEMORY = 16 << 20;

    private final Map<Long, MapOutput> outputs = new ConcurrentHashMap<>();
    private final Map<Integer, List<Long>> tasksByStage = new HashMap<>();
    private long memoryLeft;

    public ShuffleStore(long memoryBytes) {
        memoryLeft = memoryBytes;
    }

    /** Finishes the writer and keeps its output. Returns the output's checksum. */
    public long add(int stage, long task, PartitionedWriter writer) throws IOException {
        var output = writer.finish(this::reserve);
        synchronized (this) {
            outputs.put(task, output);
            tasksByStage.computeIfAbsent(stage, _ -> new ArrayList<>()).add(task);
        }
        return output.checksum();
    }

    public synchronized void delete(int stage) {
        for (long task : requireNonNullElse(tasksByStage.remove(stage), List.<Long>of())) {
            var output = requireNonNull(outputs.remove(task));
            memoryLeft += output.bytesInMemory();
            try {
                output.delete();
            } catch (IOException _) {
                // It goes with the scratch directory.
            }
        }
    }

    MapOutput get(long task) throws IOException {
        var output = outputs.get(task);
        if (output == null) {
            throw new FileNotFoundException("the output of task " + task + " is not there");
        }
        return output;
    }

    private synchronized boolean reserve(long bytes) {
        boolean fits = bytes <= Math.min(memoryLeft, LARGEST_IN_MEMORY);
        memoryLeft -= fits ? bytes : 0;
        return fits;
    }
}
