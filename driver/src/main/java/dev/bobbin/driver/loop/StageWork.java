package dev.bobbin.driver.loop;

import dev.bobbin.scheduler.StagePlan;
import java.util.BitSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A stage with all that executors need to run it, and what its tasks have reported. */
public final class StageWork {
    /** More than enough to catch an unstable hash, however many map tasks there are. */
    private static final int MAX_KEY_SAMPLES = 64;

    final StagePlan plan;
    final byte[] code;
    final IntFunction<byte[]> routes;

    /** For each cache that the stage reads or fills, the shuffles and caches that it is directly computed from. */
    final Map<Integer, Set<Integer>> cacheSources;

    private final BlockingQueue<byte[]> keySamples = new LinkedBlockingQueue<>(MAX_KEY_SAMPLES);
    private volatile long changedAt;

    // Owned by the event loop.
    private final BitSet everDelivered = new BitSet();
    int delivered;
    Map<String, String> properties = Map.of();

    /** Set if its tasks are calls. */
    @Nullable
    Feed feed;

    int tasks() {
        return feed != null ? feed.size() : plan.partitions();
    }

    public StageWork(StagePlan plan, byte[] code, IntFunction<byte[]> routes, Map<Integer, Set<Integer>> cacheSources) {
        this.plan = plan;
        this.code = code;
        this.routes = routes;
        this.cacheSources = cacheSources;
    }

    /** What its map tasks reported, for a job's own thread to check. */
    public Queue<byte[]> keySamples() {
        return keySamples;
    }

    /** Grows whenever a recomputed part of its output differs, to a number that no stage has had. */
    public long changedAt() {
        return changedAt;
    }

    void changed(long at) {
        changedAt = at;
    }

    /** Returns whether this is the partition's first success. */
    boolean deliver(int partition) {
        boolean first = !everDelivered.get(partition);
        everDelivered.set(partition);
        delivered += first ? 1 : 0;
        return first;
    }
}
