package dev.bobbin.engine.aggregate;

import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.ValueWriter;
import dev.bobbin.function.Reducer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An open-addressed table whose entries lie in order of arrival. That keeps the frequent keys, which come early, close
 * together in the CPU's cache, and makes the order of output depend on the input alone.
 */
final class CombineTable<K extends @Nullable Object, V extends @Nullable Object> {
    private static final int INITIAL_ENTRIES = 16;
    private static final int SAMPLED_ENTRIES = 16;
    /** Slots, array cells and object headers. */
    private static final int BYTES_PER_ENTRY = 112;
    /** How much larger objects are than their packed form. */
    private static final int UNPACKING_FACTOR = 4;

    private static final int MAX_ENTRIES = 1 << 28;

    private final Reducer<V> reducer;
    private final ValueWriter scales;
    private final long budgetBytes;

    /** A hash in the high half and an entry's index plus one in the low half, or zero. At most half are in use. */
    private long[] slots = new long[2 * INITIAL_ENTRIES];

    private int[] hashes = new int[INITIAL_ENTRIES];
    private @Nullable Object[] keys = new Object[INITIAL_ENTRIES];
    // While every value is a Long they are kept unboxed, so that an update leaves the garbage collector no work.
    private long[] longs = new long[INITIAL_ENTRIES];
    private @Nullable Object @Nullable [] values;
    private int size;

    private long added;
    private long nextWeighing = 4;
    private long capacity = MAX_ENTRIES;

    CombineTable(Reducer<V> reducer, Codecs codecs, long budgetBytes) {
        this.reducer = reducer;
        this.scales = codecs.writer(new ByteWriter(64));
        this.budgetBytes = budgetBytes;
    }

    int size() {
        return size;
    }

    /** How many pairs have gone in since it was last empty. */
    long added() {
        return added;
    }

    /** Judged from the entries alone, never from the heap, so that a rerun spills at the same record. */
    boolean isFull() {
        return size > capacity;
    }

    void add(int hash, K key, V value) throws Exception {
        long[] table = slots;
        int mask = table.length - 1;
        for (int position = hash & mask; ; position = (position + 1) & mask) {
            long slot = table[position];
            if (slot == 0) {
                append(position, hash, key, value);
                break;
            }
            int entry = (int) slot - 1;
            if ((int) (slot >>> 32) == hash && Contents.equal(key, keys[entry])) {
                store(entry, reducer.apply(value(entry), value));
                break;
            }
        }
        if (++added == nextWeighing) {
            weigh();
        }
    }

    int hash(int entry) {
        return hashes[entry];
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Only a K was put there.
    K key(int entry) {
        return (K) keys[entry];
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Only a V was put there.
    V value(int entry) {
        return (V) (values == null ? (Object) longs[entry] : values[entry]);
    }

    void clear() {
        Arrays.fill(slots, 0);
        Arrays.fill(keys, 0, size, null);
        if (values != null) {
            Arrays.fill(values, 0, size, null);
        }
        size = 0;
        added = 0;
        nextWeighing = 4;
    }

    private void store(int entry, V value) {
        if (values == null && value instanceof Long number) {
            longs[entry] = number;
        } else {
            (values != null ? values : boxValues())[entry] = value;
        }
    }

    private @Nullable Object[] boxValues() {
        @Nullable Object[] boxed = new Object[keys.length];
        for (int entry = 0; entry < size; entry++) {
            boxed[entry] = longs[entry];
        }
        values = boxed;
        longs = new long[0];
        return boxed;
    }

    private void append(int position, int hash, K key, V value) {
        slots[position] = slotOf(hash, size);
        hashes[size] = hash;
        keys[size] = key;
        store(size, value);
        if (++size == keys.length) {
            grow();
        }
    }

    private void grow() {
        int entries = 2 * keys.length;
        hashes = Arrays.copyOf(hashes, entries);
        keys = Arrays.copyOf(keys, entries);
        if (values == null) {
            longs = Arrays.copyOf(longs, entries);
        } else {
            values = Arrays.copyOf(values, entries);
        }
        slots = new long[2 * entries];
        int mask = slots.length - 1;
        for (int entry = 0; entry < size; entry++) {
            int position = hashes[entry] & mask;
            while (slots[position] != 0) {
                position = (position + 1) & mask;
            }
            slots[position] = slotOf(hashes[entry], entry);
        }
    }

    private static long slotOf(int hash, int entry) {
        return ((long) hash << 32) | (entry + 1);
    }

    /** Packs a few entries to learn their size. Values may grow as they are combined, so this goes on throughout. */
    private void weigh() {
        int stride = Math.ceilDiv(size, SAMPLED_ENTRIES);
        long packed = 0;
        for (int entry = size - 1; entry >= 0; entry -= stride) {
            scales.reset();
            scales.write(key(entry));
            scales.write(value(entry));
            packed += scales.bytes().size();
        }
        long bytesPerEntry = BYTES_PER_ENTRY + UNPACKING_FACTOR * packed / Math.ceilDiv(size, stride);
        capacity = Math.clamp(budgetBytes / bytesPerEntry, 1, MAX_ENTRIES);
        nextWeighing = added + Math.max(4, added / 4);
    }
}
