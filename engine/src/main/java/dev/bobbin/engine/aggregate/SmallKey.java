package dev.bobbin.engine.aggregate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/** A Long, an Integer, or a string of up to 15 Latin-1 characters, as two words. The high one is never zero. */
final class SmallKey {
    private static final int LONGEST_STRING = 15;
    // The top byte of the high word is one of these, or a string's length plus one.
    private static final int KIND_SHIFT = 56;
    private static final long LONG = 0x20L << KIND_SHIFT;
    private static final long INTEGER = 0x21L << KIND_SHIFT;

    long low;
    long high;

    /** Returns false if the key is not small. */
    boolean set(@Nullable Object key) {
        if (key instanceof String text) {
            return text.length() <= LONGEST_STRING && setString(text);
        }
        if (key instanceof Long number) {
            low = number;
            high = LONG;
            return true;
        }
        if (key instanceof Integer number) {
            low = number;
            high = INTEGER;
            return true;
        }
        return false;
    }

    static Object toObject(long low, long high) {
        if (high == LONG) {
            return low;
        }
        if (high == INTEGER) {
            return (int) low;
        }
        var bytes = new byte[(int) (high >>> KIND_SHIFT) - 1];
        for (int i = 0; i < bytes.length; i++) {
            // A shift counts modulo 64.
            bytes[i] = (byte) ((i < Long.BYTES ? low : high) >>> (i * Byte.SIZE));
        }
        return new String(bytes, ISO_8859_1);
    }

    private boolean setString(String text) {
        int length = text.length();
        long first = 0;
        long second = (length + 1L) << KIND_SHIFT;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            seen |= c;
            long placed = (long) c << (i * Byte.SIZE);
            first |= i < Long.BYTES ? placed : 0;
            second |= i < Long.BYTES ? 0 : placed;
        }
        low = first;
        high = second;
        return seen <= 0xFF;
    }
}
