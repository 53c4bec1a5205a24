package dev.bobbin.engine.aggregate;

import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.flow.PairSink;
import org.jspecify.annotations.Nullable;

/** Combines pairs before they are shuffled, for as long as that pays. */
public final class MapSideCombiner<K extends @Nullable Object, V extends @Nullable Object, C extends @Nullable Object>
        implements PairSink<K, V> {
    /** The table is judged at this size, beyond which most lookups miss the CPU's cache. */
    private static final int TRIAL_ENTRIES = 1 << 17;

    /** It is given up unless it has combined at least one pair in this many. */
    private static final int WORTHWHILE = 4;

    private final Combiner<V, C> combiner;
    private final CombineTable<K, V, C> table;
    private final PairSink<@Nullable Object, @Nullable Object> out;
    private boolean combining = true;
    private boolean tried;

    public MapSideCombiner(
            Combiner<V, C> combiner,
            PairSink<@Nullable Object, @Nullable Object> out,
            Codecs codecs,
            long budgetBytes) {
        this.combiner = combiner;
        this.table = new CombineTable<K, V, C>(combiner, codecs, budgetBytes);
        this.out = out;
    }

    @Override
    public void accept(K key, V value) throws Exception {
        if (!combining) {
            out.accept(key, combiner.first(value));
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
        table.emptyInto(out);
    }
}
