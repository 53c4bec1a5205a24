package dev.bobbin.engine.aggregate;

import dev.bobbin.Pair;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Blocks;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.function.Reducer;
import org.jspecify.annotations.Nullable;

/**
 * Combines all values of each key, in their order of arrival. When the table is full it is emptied into buckets on disk,
 * by hash, and each bucket is later aggregated in the same way.
 */
final class Aggregation<K extends @Nullable Object, V extends @Nullable Object, C extends @Nullable Object>
        implements Flow<Pair<K, C>> {
    private static final int BUCKETS = 32;

    /** Keys that still share a bucket this deep share their whole hash, and no further split would part them. */
    private static final int MAX_DEPTH = 8;

    private final Reducer<C> merge;
    private final Part part;
    private final int depth;

    /** Null once it has all been given out or spilled. */
    private @Nullable CombineTable<K, V, C> table;

    private @Nullable BlockWriter overflow;
    private @Nullable Blocks buckets;
    private Flow<Pair<K, C>> bucket = _ -> false;
    private int next;

    Aggregation(Combiner<V, C> combiner, Flow<Pair<K, V>> input, Part part, int depth) throws Exception {
        this.merge = combiner.merge();
        this.part = part;
        this.depth = depth;
        var filling = new CombineTable<K, V, C>(combiner, part.codecs(), part.budgetBytes() - part.budgetBytes() / 4);
        PackedFlow.<K, V>drainPairs(
                input,
                (key, value) -> {
                    filling.add(key, value);
                    if (filling.isFull() && depth < MAX_DEPTH) {
                        spill(filling);
                    }
                },
                part.task());
        filling.settle();
        if (overflow == null) {
            table = filling;
        } else {
            buckets = part.finishSpill(spill(filling));
        }
    }

    @Override
    public boolean step(Sink<? super Pair<K, C>> sink) throws Exception {
        part.task().checkAlive();
        if (table != null && next < table.size()) {
            int entry = next++;
            sink.accept(new Pair<K, C>(table.key(entry), table.value(entry)));
            return true;
        }
        table = null;
        return bucket.step(sink) || loadNextBucket();
    }

    private BlockWriter spill(CombineTable<K, V, C> full) throws Exception {
        var out = overflow != null ? overflow : part.newSpill(BUCKETS, part.budgetBytes() / 4);
        overflow = out;
        full.emptyInto((key, value) ->
                out.writePair(Contents.partitionOf(Contents.mix(Contents.hash(key) + depth + 1), BUCKETS), key, value));
        return out;
    }

    private boolean loadNextBucket() throws Exception {
        bucket = _ -> false;
        if (buckets == null) {
            return false;
        }
        if (next == BUCKETS) {
            buckets.delete();
            return false;
        }
        try (var chunks = buckets.read(next++, part.codecs())) {
            bucket = new Aggregation<K, C, C>(
                    Combiner.<C>of(merge), new PackedFlow<Pair<K, C>>(chunks, part.task()), part, depth + 1);
        }
        return true;
    }
}
