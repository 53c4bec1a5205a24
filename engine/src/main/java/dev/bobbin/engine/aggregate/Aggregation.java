package dev.bobbin.engine.aggregate;

import dev.bobbin.Pair;
import dev.bobbin.common.Scratch;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.shuffle.BlockReader;
import dev.bobbin.engine.shuffle.MapOutput;
import dev.bobbin.engine.shuffle.PartitionedWriter;
import dev.bobbin.function.Reducer;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Combines all values of each key, in their order of arrival. When the table is full it is emptied into buckets on disk,
 * by hash, and each bucket is later aggregated in the same way.
 */
public final class Aggregation<K extends @Nullable Object, V extends @Nullable Object>
        implements Flow<Pair<K, V>>, Closeable {
    private static final int BUCKETS = 32;
    /** Keys that still share a bucket this deep share their whole hash, and no further split would part them. */
    private static final int MAX_DEPTH = 8;

    private final Reducer<V> reducer;
    private final Codecs codecs;
    private final Scratch scratch;
    private final long budgetBytes;
    private final int depth;
    private final CombineTable<K, V> table;

    private @Nullable PartitionedWriter overflow;
    private @Nullable MapOutput buckets;
    private @Nullable Aggregation<K, V> bucket;
    private int next;

    public Aggregation(Reducer<V> reducer, Codecs codecs, Scratch scratch, long budgetBytes) {
        this(reducer, codecs, scratch, budgetBytes, new CombineTable<>(reducer, codecs, budgetBytes), 0);
    }

    // The levels use one table in turn, as each has emptied it before the next begins.
    private Aggregation(
            Reducer<V> reducer, Codecs codecs, Scratch scratch, long budgetBytes, CombineTable<K, V> table, int depth) {
        this.reducer = reducer;
        this.codecs = codecs;
        this.scratch = scratch;
        this.budgetBytes = budgetBytes;
        this.table = table;
        this.depth = depth;
    }

    /** All pairs are added before the first is taken. */
    public void add(K key, V value) throws Exception {
        table.add(key, value);
        if (table.isFull() && depth < MAX_DEPTH) {
            spill();
        }
    }

    @Override
    public boolean step(Sink<? super Pair<K, V>> sink) throws Exception {
        if (overflow == null) {
            if (next == 0) {
                table.settle();
            }
            if (next == table.size()) {
                return false;
            }
            int entry = next++;
            sink.accept(new Pair<>(table.key(entry), table.value(entry)));
            return true;
        }
        while (bucket == null || !bucket.step(sink)) {
            if (next == BUCKETS) {
                return false;
            }
            loadBucket(next++);
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        if (bucket != null) {
            bucket.close();
        }
        if (overflow != null) {
            overflow.close();
        }
        if (buckets != null) {
            buckets.delete();
        }
    }

    private PartitionedWriter spill() throws Exception {
        table.settle();
        var out = overflow != null ? overflow : new PartitionedWriter(BUCKETS, codecs, scratch, budgetBytes / 4);
        overflow = out;
        for (int entry = 0; entry < table.size(); entry++) {
            K key = table.key(entry);
            out.write(Contents.mix(((long) (depth + 1) << 32) + Contents.hash(key)), key, table.value(entry));
        }
        table.clear();
        return out;
    }

    private void loadBucket(int number) throws Exception {
        var spilled = buckets != null ? buckets : spill().finish(_ -> false);
        buckets = spilled;
        if (bucket != null) {
            bucket.close();
        }
        table.clear();
        var loaded = new Aggregation<>(reducer, codecs, scratch, budgetBytes, table, depth + 1);
        bucket = loaded;
        try (var in = spilled.open(number)) {
            var blocks = new BlockReader(codecs);
            blocks.begin(in, spilled.size(number));
            for (var chunk = blocks.nextChunk(); chunk != null; chunk = blocks.nextChunk()) {
                BlockReader.<K, V>forEachPair(chunk, loaded::add);
            }
        }
    }
}
