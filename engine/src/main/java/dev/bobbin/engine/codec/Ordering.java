package dev.bobbin.engine.codec;

import dev.bobbin.engine.TaskAbort;
import java.io.Serializable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** An order of keys: the given one or else the natural one, with null first, in either direction. */
public record Ordering<K extends @Nullable Object>(@Nullable Comparator<? super K> given, boolean ascending)
        implements Comparator<K>, Serializable {
    public static <K extends @Nullable Object> Ordering<K> natural(boolean ascending) {
        return new Ordering<K>(null, ascending);
    }

    /** Knows the JDK's natural orders for what they are, since those sort several times faster. */
    public static <K extends @Nullable Object> Ordering<K> of(Comparator<? super K> order, boolean ascending) {
        if (order.equals(Comparator.naturalOrder()) || order.equals(Comparator.reverseOrder())) {
            return natural(ascending == order.equals(Comparator.naturalOrder()));
        }
        return new Ordering<K>(order, ascending);
    }

    @Override
    public int compare(K left, K right) {
        return ascending ? compareAscending(left, right) : compareAscending(right, left);
    }

    /** A number that is less for one key than for another only if that key comes first. */
    public long prefix(K key) {
        long prefix = given != null ? 0 : naturalPrefix(key);
        return ascending ? prefix : ~prefix;
    }

    /** Whether keys of this one's class are equal if their prefixes are. */
    public boolean prefixDecides(K key) {
        return given == null && (key instanceof Long || key instanceof Integer || key instanceof Double);
    }

    @SuppressWarnings("unchecked") // The catch deals with keys that are not.
    private int compareAscending(K left, K right) {
        if (given != null) {
            return given.compare(left, right);
        }
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        }
        try {
            return ((Comparable<Object>) left).compareTo(right);
        } catch (ClassCastException e) {
            throw new TaskAbort(
                    "A %s and a %s have no natural order. Give a Comparator, or use one class that is Comparable."
                            .formatted(
                                    left.getClass().getTypeName(),
                                    right.getClass().getTypeName()),
                    e);
        }
    }

    @SuppressWarnings("IfChainToSwitch") // The JIT inlines this into the loops that call it, and not a type switch.
    private static long naturalPrefix(@Nullable Object key) {
        if (key instanceof Long number) {
            return number;
        }
        if (key instanceof String text) {
            return textPrefix(text);
        }
        if (key instanceof Integer number) {
            return number;
        }
        if (key instanceof Double number) {
            long bits = Double.doubleToLongBits(number);
            return bits ^ ((bits >> 63) >>> 1);
        }
        return key == null ? Long.MIN_VALUE : 0;
    }

    private static long textPrefix(String text) {
        long prefix = 0;
        for (int i = 0; i < Math.min(text.length(), Long.BYTES); i++) {
            long part = Math.min(text.charAt(i), 0xFF);
            prefix |= part << (Long.SIZE - Byte.SIZE * (i + 1));
            // This byte stands for many characters, so what follows it says nothing.
            if (part == 0xFF) {
                break;
            }
        }
        return prefix ^ Long.MIN_VALUE;
    }
}
