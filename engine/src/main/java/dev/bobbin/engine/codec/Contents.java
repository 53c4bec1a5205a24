package dev.bobbin.engine.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.Pair;
import dev.bobbin.engine.TaskAbort;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hashes and compares keys by what they hold, so that equal keys meet whichever JVM made them. */
public final class Contents {
    private Contents() {}

    public static long hash(@Nullable Object key) {
        if (key instanceof String text) {
            return hashText(text);
        }
        if (key instanceof Long number) {
            return mix(number);
        }
        return key == null ? 0 : mix(structuralHash(key));
    }

    /** Maps a hash to one of {@code partitions} by its high bits. */
    public static int partitionOf(long hash, int partitions) {
        return (int) (((hash >>> 32) * partitions) >>> 32);
    }

    /** Returns an object whose {@code equals} and {@code hashCode} go by the key's contents. */
    static @Nullable Object wrap(@Nullable Object key) {
        return key == null || KeyKind.of(key) == KeyKind.VALUE ? key : new ByContent(key);
    }

    static @Nullable Object unwrap(@Nullable Object wrapped) {
        return wrapped instanceof ByContent(var key) ? key : wrapped;
    }

    public static boolean equal(@Nullable Object left, @Nullable Object right) {
        if (left instanceof String text) {
            return text.equals(right);
        }
        if (left instanceof Long number) {
            return number.equals(right);
        }
        return left == null ? right == null : right != null && structurallyEqual(left, right);
    }

    /** Finds a class within the key whose own {@code hashCode} is used, and might differ from one JVM to the next. */
    public static @Nullable Class<?> classWithOwnHash(@Nullable Object key) {
        if (key == null || key instanceof String || key instanceof Long) {
            return null;
        }
        if (key instanceof Pair<?, ?> pair) {
            var found = classWithOwnHash(pair.key());
            return found != null ? found : classWithOwnHash(pair.value());
        }
        if (KeyKind.isPlain(key.getClass())) {
            return null;
        }
        var kind = KeyKind.of(key);
        if (kind == KeyKind.OWN_EQUALS) {
            return key.getClass();
        }
        for (var part : kind.parts(key)) {
            var found = classWithOwnHash(part);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Spreads every bit of the input over all bits of the result. */
    public static long mix(long value) {
        long mixed = value * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 32);
    }

    /** Not {@link String#hashCode}, which is the same for many short strings. */
    private static long hashText(String text) {
        int length = text.length();
        long hash = length;
        int i = 0;
        for (; i + 4 <= length; i += 4) {
            long word = text.charAt(i)
                    | (long) text.charAt(i + 1) << 16
                    | (long) text.charAt(i + 2) << 32
                    | (long) text.charAt(i + 3) << 48;
            hash = Long.rotateLeft((hash ^ word) * 0x9E3779B97F4A7C15L, 29);
        }
        long tail = 0;
        for (; i < length; i++) {
            tail = tail << 16 | text.charAt(i);
        }
        return mix(hash ^ (tail << 8));
    }

    private static long structuralHash(Object key) {
        if (key instanceof Integer number) {
            return number;
        }
        if (key instanceof Pair<?, ?> pair) {
            return hash(pair.key()) * 0x100000001B3L + hash(pair.value());
        }
        if (key instanceof Double number) {
            return Double.doubleToLongBits(number);
        }
        if (key instanceof byte[] bytes) {
            return hashText(new String(bytes, ISO_8859_1));
        }
        var kind = KeyKind.of(key);
        return switch (kind) {
            case VALUE, OWN_EQUALS -> key.hashCode();
            case ENUM -> ((Enum<?>) key).name().hashCode();
            case IDENTITY ->
                throw new TaskAbort(
                        key.getClass().getName()
                                + " cannot be, or be part of, a key: it has no equals(), so no two would match. Make it a record, or give it equals() and hashCode().",
                        null);
            case PRIMITIVE_ARRAY -> Arrays.deepHashCode(new Object[] {key});
            case SET, MAP -> kind.parts(key).stream().mapToLong(Contents::hash).sum();
            case ARRAY, RECORD, LIST, SEQUENCE, ENTRY, OPTIONAL -> {
                long combined = 1;
                for (var part : kind.parts(key)) {
                    combined = combined * 0x100000001B3L + hash(part);
                }
                yield combined;
            }
        };
    }

    private static boolean structurallyEqual(Object left, Object right) {
        if (left instanceof Pair<?, ?> pair) {
            return right instanceof Pair<?, ?> other
                    && equal(pair.key(), other.key())
                    && equal(pair.value(), other.value());
        }
        var kind = KeyKind.of(left);
        if (left.getClass() != right.getClass() && (kind == KeyKind.RECORD || kind != KeyKind.of(right))) {
            return false;
        }
        return switch (kind) {
            case VALUE, OWN_EQUALS, IDENTITY, ENUM -> left.equals(right);
            case PRIMITIVE_ARRAY -> Objects.deepEquals(left, right);
            case SET, MAP -> counts(kind.parts(left)).equals(counts(kind.parts(right)));
            case ARRAY, RECORD, LIST, SEQUENCE, ENTRY, OPTIONAL -> equalInOrder(kind.parts(left), kind.parts(right));
        };
    }

    private static boolean equalInOrder(Collection<?> left, Collection<?> right) {
        if (left.size() != right.size()) {
            return false;
        }
        var others = right.iterator();
        for (var part : left) {
            if (!equal(part, others.next())) {
                return false;
            }
        }
        return true;
    }

    private static Map<ByContent, Integer> counts(Collection<?> parts) {
        var counts = new HashMap<ByContent, Integer>();
        for (var part : parts) {
            counts.merge(new ByContent(part), 1, Integer::sum);
        }
        return counts;
    }

    private record ByContent(@Nullable Object value) implements Serializable {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ByContent that && equal(value, that.value);
        }

        @Override
        public int hashCode() {
            return (int) hash(value);
        }
    }
}
