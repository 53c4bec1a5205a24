package dev.bobbin.common.wire;

import dev.bobbin.BobbinException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing buffer. {@link ByteReader} reads what it writes. */
public final class ByteWriter {
    /** The most that a Java array can safely hold. */
    public static final int MAX_SIZE = Integer.MAX_VALUE - 16;

    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes;
    private int size;

    public ByteWriter(int capacity) {
        bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** The buffer itself, valid up to {@link #size} and until the next write. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public void writeByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    public void writeInt(int value) {
        reserve(Integer.BYTES);
        INTS.set(bytes, size, value);
        size += Integer.BYTES;
    }

    public void overwriteInt(int position, int value) {
        INTS.set(bytes, position, value);
    }

    public void writeLong(long value) {
        reserve(Long.BYTES);
        LONGS.set(bytes, size, value);
        size += Long.BYTES;
    }

    /**
     * Takes fewer bytes the nearer the value is to zero. The trailing zeros of the first byte count the further bytes, so
     * that a number is written and read in one step, with no loop.
     */
    public void writeNumber(long value) {
        reserve(1 + Long.BYTES);
        long folded = (value << 1) ^ (value >> 63);
        int further = (63 - Long.numberOfLeadingZeros(folded | 1)) / 7;
        if (further < Long.BYTES) {
            WORDS.set(bytes, size, (folded << 1 | 1) << further);
            size += further + 1;
        } else {
            bytes[size] = 0;
            WORDS.set(bytes, size + 1, folded);
            size += 1 + Long.BYTES;
        }
    }

    /** Writes the length and then the bytes. */
    public void writeBytes(byte[] value) {
        writeNumber(value.length);
        writeRaw(value, 0, value.length);
    }

    public void writeRaw(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    /** Adds that many bytes, for the caller to fill before the next write. */
    public ByteBuffer claim(long length) {
        reserve(length);
        size += (int) length;
        return ByteBuffer.wrap(bytes, size - (int) length, (int) length);
    }

    /** Writes Latin-1 or else UTF-16, and not UTF-8, which cannot hold an unpaired surrogate. */
    public void writeString(String text) {
        int start = size;
        int length = text.length();
        writeNumber(length);
        reserve(length);
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            seen |= c;
            bytes[size + i] = (byte) c;
        }
        if (seen <= 0xFF) {
            size += length;
            return;
        }
        size = start;
        writeNumber(-length);
        reserve(2L * length);
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            bytes[size++] = (byte) (c >> 8);
            bytes[size++] = (byte) c;
        }
    }

    private void reserve(long count) {
        if (count > bytes.length - size) {
            grow(size + count);
        }
    }

    private void grow(long needed) {
        if (needed > MAX_SIZE) {
            throw new BobbinException(
                    "One record, group, broadcast, partition of `parallelize` or task result is over 2 GiB. Divide it, or use more partitions.");
        }
        bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, MAX_SIZE));
    }
}
