package dev.bobbin.common.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** Reads what {@link ByteWriter} wrote. */
public final class ByteReader {
    private final byte[] bytes;
    private final int limit;
    private int position;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.position = offset;
        this.limit = offset + length;
    }

    public boolean hasRemaining() {
        return position < limit;
    }

    public int position() {
        return position;
    }

    public void skip(int length) {
        advance(length);
    }

    public byte readByte() {
        return bytes[position++];
    }

    public int readInt() {
        return (int) ByteWriter.INTS.get(bytes, advance(Integer.BYTES));
    }

    public long readLong() {
        return (long) ByteWriter.LONGS.get(bytes, advance(Long.BYTES));
    }

    public long readNumber() {
        long value = 0;
        int next = position;
        for (int shift = 0; ; shift += 7) {
            byte part = bytes[next++];
            value |= (part & 0x7FL) << shift;
            if (part >= 0) {
                position = next;
                return (value >>> 1) ^ -(value & 1);
            }
        }
    }

    /** Reads the number of things that follow, each of which takes at least a byte. */
    public int readCount() {
        long count = readNumber();
        Objects.checkFromIndexSize(position, count, limit);
        return (int) count;
    }

    public byte[] readBytes() {
        int length = readCount();
        int start = advance(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    public String readString() {
        int length = Math.toIntExact(readNumber());
        if (length >= 0) {
            return new String(bytes, advance(length), length, ISO_8859_1);
        }
        int start = advance(-2 * length);
        return ByteBuffer.wrap(bytes, start, -2 * length).asCharBuffer().toString();
    }

    public void skipString() {
        int length = Math.toIntExact(readNumber());
        advance(length >= 0 ? length : -2 * length);
    }

    private int advance(int length) {
        int start = Objects.checkFromIndexSize(position, length, limit);
        position += length;
        return start;
    }
}
