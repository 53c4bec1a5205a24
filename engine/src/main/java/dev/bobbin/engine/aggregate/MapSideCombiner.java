package dev.bobbin.engine.aggregate;

import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.KeySamples;
import dev.bobbin.engine.shuffle.PartitionedWriter;
import dev.bobbin.function.Reducer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Combines pairs before they are shuffled, for as long as that pays. */
public final class MapSideCombiner<K extends @Nullable Object, V extends @Nullable Object> {
    /** The table is judged at this size, beyond which most lookups miss the CPU's cache. */
    private static final int TRIAL_ENTRIES = 1 << 18;
    /** It is given up unless it has combined at least one pair in this many. */
    private static final int WORTHWHILE = 4;

    private final CombineTable<K, V> table;
    private final PartitionedWriter out;
    private final KeySamples samples;
    private boolean combining = true;
    private boolean tried;

    public MapSideCombiner(
            Reducer<V> reducer, PartitionedWriter out, KeySamples samples, Codecs codecs, long budgetBytes) {
        this.table = new CombineTable<>(reducer, codecs, budgetBytes);
        this.out = out;
        this.samples = samples;
    }

    public void add(K key, V value) throws Exception {
        if (!combining) {
            write(key, value);
            return;
        }
        table.add(key, value);
        if ((!tried && table.size() >= TRIAL_ENTRIES) || table.isFull()) {
            tried = true;
            combining = (table.added() - table.size()) * WORTHWHILE >= table.added();
            if (!combining || table.isFull()) {
                flush();
            }
        }
    }

    public void flush() throws Exception {
        table.settle();
        for (int entry = 0; entry < table.size(); entry++) {
            write(table.key(entry), table.value(entry));
        }
        table.clear();
    }

    private void write(K key, V value) throws IOException {
        int hash = Contents.hash(key);
        samples.offer(key, hash);
        out.write(hash, key, value);
    }
}
