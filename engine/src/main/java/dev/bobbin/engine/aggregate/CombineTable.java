package dev.bobbin.engine.aggregate;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.ValueWriter;
import dev.bobbin.engine.flow.PairSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An open-addressed table whose entries lie in order of arrival. That keeps the frequent keys, which come early, close
 * together in the CPU's cache, and makes the order of output depend on the input alone.
 *
 * <p>Small keys and numbers are held in the entry itself. A lookup then follows no pointer, and an update leaves the
 * garbage collector no work. Lookups go in batches, so that their cache misses overlap.
 */
final class CombineTable<K extends @Nullable Object, V extends @Nullable Object, C extends @Nullable Object> {
    private static final int INITIAL_ENTRIES = 16;
    private static final int MAX_ENTRIES = 1 << 28;
    private static final int SAMPLED_ENTRIES = 16;
    private static final int RECENT_ENTRIES = 4;
    private static final int BATCH = 128;

    /** Slots, words and array cells, with the room that they have to grow. */
    private static final int BYTES_PER_ENTRY = 80;

    private static final int BYTES_PER_OBJECT = 32;
    /** How much larger objects are than their packed form. */
    private static final int UNPACKING_FACTOR = 4;

    // The words of an entry. For a key that is not small, the first is its hash and the second is zero.
    private static final int LOW = 0;
    private static final int HIGH = 1;
    private static final int VALUE = 2;
    private static final int WORDS = 3;

    private final Combiner<V, C> combiner;
    private final ValueWriter scales;
    private final ByteWriter weighed = new ByteWriter(64);
    private final long budgetBytes;
    private final SmallKey small = new SmallKey();

    /** An entry's index plus one in the bits of the mask, and more of its hash above. At most half are in use. */
    private int[] slots = new int[2 * INITIAL_ENTRIES];

    private long[] words = new long[WORDS * INITIAL_ENTRIES];
    // Each is made when the first key that is not small, or value that is not of the class in `numbers`, arrives.
    private @Nullable Object @Nullable [] keys;
    private @Nullable Object @Nullable [] values;

    /** With the values, how many were combined into each, and the entries that were last added to. */
    private int[] counts = {};

    private final int[] recent = new int[RECENT_ENTRIES];
    private int updates;
    private Class<?> numbers = Long.class;
    private int size;

    // Pairs that have been added but not yet looked up. The third word of each is its hash.
    private final long[] batchWords = new long[WORDS * BATCH];
    private final @Nullable Object[] batchKeys = new Object[BATCH];
    private final @Nullable Object[] batchValues = new Object[BATCH];
    private int batched;

    /** Less than a full batch while the pairs are not known to be light. */
    private int batchLimit = 1;

    @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the reads that warm the cache.
    private long touched;

    private long added;
    private long nextWeighing = 4;
    private long capacity = MAX_ENTRIES;

    CombineTable(Combiner<V, C> combiner, Codecs codecs, long budgetBytes) {
        this.combiner = combiner;
        this.scales = codecs.referringWriter();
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

    void add(K key, V value) throws Exception {
        boolean isSmall = small.set(key);
        long low = isSmall ? small.low : Contents.hash(key);
        long high = isSmall ? small.high : 0;
        batchWords[WORDS * batched + LOW] = low;
        batchWords[WORDS * batched + HIGH] = high;
        batchWords[WORDS * batched + VALUE] = hash(low, high);
        if (!isSmall) {
            batchKeys[batched] = key;
        }
        batchValues[batched] = value;
        if (++batched >= batchLimit) {
            settle();
        }
    }

    /** Brings the entries up to date with all that was added. It must come before they are read. */
    @SuppressWarnings({"unchecked", "NullAway"}) // The batch holds what add was given.
    void settle() throws Exception {
        int count = batched;
        batched = 0;
        warmCache(count);
        for (int i = 0; i < count; i++) {
            int word = WORDS * i;
            combine(
                    batchWords[word + LOW],
                    batchWords[word + HIGH],
                    (int) batchWords[word + VALUE],
                    (K) batchKeys[i],
                    (V) batchValues[i]);
        }
        added += count;
        if (added >= nextWeighing && size > 0) {
            weigh();
        }
    }

    /** No branch here waits for a read, so the processor has many under way at once. */
    private void warmCache(int count) {
        int mask = slots.length - 1;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slots[(int) batchWords[WORDS * i + VALUE] & mask];
        }
        for (int i = 0; i < count; i++) {
            int entry = Math.max(0, (slots[(int) batchWords[WORDS * i + VALUE] & mask] & mask) - 1);
            sum += words[WORDS * entry + LOW] + words[WORDS * entry + VALUE];
        }
        touched = sum;
    }

    private void combine(long low, long high, int hash, K key, V value) throws Exception {
        int[] table = slots;
        int mask = table.length - 1;
        for (int position = hash & mask; ; position = (position + 1) & mask) {
            int slot = table[position];
            if (slot == 0) {
                table[position] = slotOf(hash, size, mask);
                append(low, high, key, combiner.first(value));
                return;
            }
            int entry = (slot & mask) - 1;
            if (((slot ^ hash) & ~mask) == 0
                    && words[WORDS * entry + LOW] == low
                    && words[WORDS * entry + HIGH] == high
                    && (high != 0 || Contents.equal(key, requireNonNull(keys)[entry]))) {
                addTo(entry, value);
                return;
            }
        }
    }

    /** With a path of its own, the JIT sees a Long boxed and at once unboxed, and makes none. */
    @SuppressWarnings("unchecked") // The table holds Longs only if C is Long.
    private void addTo(int entry, V value) throws Exception {
        if (values != null || numbers != Long.class) {
            store(entry, combiner.add().apply(value(entry), value));
            if (values != null) {
                counts[entry] += counts[entry] < Integer.MAX_VALUE - 1 ? 1 : 0;
                recent[updates++ & (RECENT_ENTRIES - 1)] = entry;
            }
            return;
        }
        C sum = combiner.add().apply((C) Long.valueOf(words[WORDS * entry + VALUE]), value);
        if (sum instanceof Long number) {
            words[WORDS * entry + VALUE] = number;
        } else {
            store(entry, sum);
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Only a K was put there.
    K key(int entry) {
        long high = words[WORDS * entry + HIGH];
        return (K) (high == 0 ? keys[entry] : SmallKey.toObject(words[WORDS * entry + LOW], high));
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Only a C was put there.
    C value(int entry) {
        return (C) (values == null ? box(words[WORDS * entry + VALUE]) : values[entry]);
    }

    void emptyInto(PairSink<@Nullable Object, @Nullable Object> sink) throws Exception {
        settle();
        for (int entry = 0; entry < size; entry++) {
            sink.accept(key(entry), value(entry));
        }
        Arrays.fill(slots, 0);
        keys = null;
        values = null;
        size = 0;
        added = 0;
        Arrays.fill(recent, 0);
        nextWeighing = 4;
    }

    private static int hash(long low, long high) {
        return (int) Contents.mix(low + high * 0xC2B2AE3D27D4EB4FL);
    }

    private static int slotOf(int hash, int entry, int mask) {
        return (hash & ~mask) | (entry + 1);
    }

    private int room() {
        return slots.length / 2;
    }

    private void store(int entry, C value) {
        if (values == null && value != null && value.getClass() == numbers) {
            words[WORDS * entry + VALUE] =
                    value instanceof Double number ? Double.doubleToRawLongBits(number) : ((Number) value).longValue();
        } else {
            (values != null ? values : boxValues())[entry] = value;
        }
    }

    private Object box(long word) {
        if (numbers == Long.class) {
            return word;
        }
        return numbers == Double.class ? (Object) Double.longBitsToDouble(word) : (Object) (int) word;
    }

    private @Nullable Object[] boxValues() {
        @Nullable Object[] boxed = new Object[room()];
        for (int entry = 0; entry < size; entry++) {
            boxed[entry] = box(words[WORDS * entry + VALUE]);
        }
        values = boxed;
        counts = new int[boxed.length];
        nextWeighing = 0;
        return boxed;
    }

    private void append(long low, long high, K key, C value) {
        if (size == 0) {
            numbers = value instanceof Double || value instanceof Integer ? value.getClass() : Long.class;
        }
        words[WORDS * size + LOW] = low;
        words[WORDS * size + HIGH] = high;
        if (high == 0) {
            keys = keys != null ? keys : new Object[room()];
            keys[size] = key;
        }
        store(size, value);
        if (++size == room()) {
            grow();
        }
    }

    private void grow() {
        slots = new int[2 * slots.length];
        words = Arrays.copyOf(words, WORDS * room());
        keys = keys == null ? null : Arrays.copyOf(keys, room());
        values = values == null ? null : Arrays.copyOf(values, room());
        counts = values == null ? counts : Arrays.copyOf(counts, room());
        int mask = slots.length - 1;
        for (int entry = 0; entry < size; entry++) {
            int hash = hash(words[WORDS * entry + LOW], words[WORDS * entry + HIGH]);
            int position = hash & mask;
            while (slots[position] != 0) {
                position = (position + 1) & mask;
            }
            slots[position] = slotOf(hash, entry, mask);
        }
    }

    /** Packs a few entries to learn their size. Values may grow as they are combined, so this goes on throughout. */
    private void weigh() {
        int stride = Math.ceilDiv(size, SAMPLED_ENTRIES);
        long objectBytes = 0;
        for (int entry = size - 1; entry >= 0; entry -= stride) {
            objectBytes += words[WORDS * entry + HIGH] == 0 ? weigh(key(entry)) : 0;
            objectBytes += values != null ? weigh(value(entry)) : 0;
        }
        long usual = objectBytes / Math.ceilDiv(size, stride);
        capacity = Math.clamp(budgetBytes / (BYTES_PER_ENTRY + usual + grownBytes() / size), 1, MAX_ENTRIES);
        batchLimit = Math.clamp(Math.min(capacity / 8, added), 1, BATCH);
        // Numbers under small keys always weigh the same.
        nextWeighing = added + Math.max(4, objectBytes == 0 ? added : added / 4);
    }

    /** A few busy keys may hold most of the bytes, and are seldom among entries chosen evenly. The last updated ones stand for them. */
    private long grownBytes() {
        if (values == null) {
            return 0;
        }
        double perValue = Arrays.stream(recent)
                .distinct()
                .mapToDouble(entry -> (double) weigh(value(entry)) / (counts[entry] + 1))
                .average()
                .orElse(0);
        return (long) (perValue * (added - size));
    }

    private long weigh(@Nullable Object object) {
        weighed.truncate(0);
        scales.write(weighed, object);
        return BYTES_PER_OBJECT + (long) UNPACKING_FACTOR * weighed.size();
    }
}
