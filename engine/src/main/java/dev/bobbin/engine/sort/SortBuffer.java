package dev.bobbin.engine.sort;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.ValueReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packed pairs in memory. They stay where they are, in their chunks, and only an index is sorted: by radix on the keys'
 * prefixes, and by the keys themselves where the prefixes leave it open. The sort is stable.
 */
final class SortBuffer {
    /** Two words of index, with room to grow, and two to sort by. */
    private static final int BYTES_PER_PAIR = 56;

    private static final int BYTES_PER_KEY_OBJECT = 64;
    private static final int UNPACKING_FACTOR = 4;
    private static final int INDEX_BITS = 31;
    private static final int MAX_PAIRS = 1 << 29;
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 3;
    private static final int RADIX_FROM = 2048;
    private static final int BATCH = 64;

    private final SortOrder order;
    private final List<Chunk> chunks = new ArrayList<>();

    /** For each pair its prefix, and then its chunk's number above its start. */
    private long[] index = new long[64];

    private int size;
    private long bytes;
    private boolean prefixesDecide = true;
    private @Nullable Object specimen;

    SortBuffer(SortOrder order) {
        this.order = order;
    }

    /** Takes pairs from the reader until it ends, or until the buffer holds more than the budget, and returns true. */
    boolean addUntilFull(Chunk chunk, ValueReader pairs, long budgetBytes) {
        long number = chunks.size();
        chunks.add(chunk);
        bytes += BYTES_PER_KEY_OBJECT;
        while (pairs.hasNext()) {
            int start = pairs.position();
            pairs.enterPair();
            @Nullable Object key = pairs.<@Nullable Object>next();
            if (!order.prefixDecides(key)) {
                prefixesDecide = false;
                bytes += BYTES_PER_KEY_OBJECT + (long) UNPACKING_FACTOR * (pairs.position() - start);
            }
            if (key != null && (specimen == null || key.getClass() != specimen.getClass())) {
                // Prefixes would put keys of two classes in some order, where comparing them says that there is none.
                order.compare(requireNonNullElse(specimen, key), key);
                specimen = key;
            }
            pairs.skip();
            if (2 * size == index.length) {
                index = Arrays.copyOf(index, 2 * index.length);
            }
            index[2 * size] = order.prefix(key);
            index[2 * size + 1] = number << 32 | start;
            bytes += BYTES_PER_PAIR + pairs.position() - start;
            if (++size == MAX_PAIRS || bytes > budgetBytes) {
                return true;
            }
        }
        return false;
    }

    /** The buffer that follows this one, once it has been spilled. */
    SortBuffer successor() {
        var next = new SortBuffer(order);
        next.specimen = specimen;
        return next;
    }

    Cursor sorted() {
        var items = new long[size];
        Arrays.setAll(items, pair -> pair);
        sort(items, 0, size, new long[size < RADIX_FROM ? 0 : size]);
        return new Sorted(items);
    }

    /** An item is a pair's number, below the leading 32 bits of what sets its prefix apart within the range. */
    private void sort(long[] items, int from, int to, long[] spare) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long prefix = index[2 * pairOf(items[i])];
            least = Math.min(least, prefix);
            greatest = Math.max(greatest, prefix);
        }
        int shift = Math.max(0, Integer.SIZE - Long.numberOfLeadingZeros(greatest - least));
        for (int i = from; i < to; i++) {
            int pair = pairOf(items[i]);
            items[i] = ((index[2 * pair] - least) >>> shift) << INDEX_BITS | pair;
        }
        if (to - from < RADIX_FROM) {
            Arrays.sort(items, from, to);
        } else {
            radixSort(items, from, to, spare);
        }
        if (shift > 0 || !prefixesDecide) {
            sortTies(items, from, to, shift > 0 ? spare : null);
        }
    }

    /** With something {@code spare}, the prefixes have more to say. */
    private void sortTies(long[] items, int from, int to, long @Nullable [] spare) {
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && (items[end] ^ items[start]) >>> INDEX_BITS == 0) {
                end++;
            }
            if (end - start > 1 && spare != null) {
                sort(items, start, end, spare);
            } else if (end - start > 1) {
                sortByKeys(items, start, end);
            }
        }
    }

    private static void radixSort(long[] items, int from, int to, long[] spare) {
        long[] source = items;
        long[] target = spare;
        for (int digit = 0; digit < DIGITS; digit++) {
            if (distribute(source, target, from, to, INDEX_BITS + digit * DIGIT_BITS)) {
                long[] sorted = target;
                target = source;
                source = sorted;
            }
        }
        System.arraycopy(source, from, items, from, to - from);
    }

    /** Returns false, having moved nothing, if all have the same digit. */
    private static boolean distribute(long[] source, long[] target, int from, int to, int shift) {
        int mask = (1 << DIGIT_BITS) - 1;
        var places = new int[mask + 1];
        for (int i = from; i < to; i++) {
            places[(int) (source[i] >>> shift) & mask]++;
        }
        if (places[(int) (source[from] >>> shift) & mask] == to - from) {
            return false;
        }
        for (int digit = 0, place = from; digit <= mask; digit++) {
            place += places[digit];
            places[digit] = place - places[digit];
        }
        for (int i = from; i < to; i++) {
            target[places[(int) (source[i] >>> shift) & mask]++] = source[i];
        }
        return true;
    }

    private void sortByKeys(long[] items, int from, int to) {
        record Keyed(@Nullable Object key, int pair) {}
        var keyed = new Keyed[to - from];
        for (int i = from; i < to; i++) {
            long location = index[2 * pairOf(items[i]) + 1];
            var reader = chunks.get((int) (location >>> 32)).readerAt((int) location);
            reader.enterPair();
            keyed[i - from] = new Keyed(reader.<@Nullable Object>next(), pairOf(items[i]));
        }
        Arrays.sort(keyed, (left, right) -> order.compare(left.key(), right.key()));
        for (int i = from; i < to; i++) {
            items[i] = keyed[i - from].pair();
        }
    }

    private static int pairOf(long item) {
        return (int) item & Integer.MAX_VALUE;
    }

    /** Sorted order jumps all over memory, so it looks a batch ahead, and the cache misses overlap. */
    private final class Sorted extends Cursor {
        private final long[] batch = new long[2 * BATCH];
        private final Chunk[] pages = chunks.toArray(Chunk[]::new);
        private long[] items;
        private int next;

        @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the reads that warm the cache.
        private int touched;

        Sorted(long[] items) {
            this.items = items;
        }

        @Override
        boolean advance() {
            if (next >= items.length) {
                items = new long[0];
                index = items;
                chunks.clear();
                Arrays.fill(pages, null);
                return false;
            }
            int slot = next % BATCH;
            if (slot == 0) {
                lookAhead(Math.min(BATCH, items.length - next));
            }
            next++;
            long location = batch[2 * slot + 1];
            moveTo(batch[2 * slot], pages[(int) (location >>> 32)], (int) location);
            return true;
        }

        private void lookAhead(int count) {
            for (int i = 0; i < count; i++) {
                int pair = pairOf(items[next + i]);
                batch[2 * i] = index[2 * pair];
                batch[2 * i + 1] = index[2 * pair + 1];
            }
            int sum = 0;
            for (int i = 0; i < count; i++) {
                long location = batch[2 * i + 1];
                byte[] page = pages[(int) (location >>> 32)].bytes();
                sum += page[(int) location] + page[Math.min((int) location + 64, page.length - 1)];
            }
            touched = sum;
        }
    }
}
