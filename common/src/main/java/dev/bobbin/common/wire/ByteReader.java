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
        int length = Integer.numberOfTrailingZeros(bytes[position] | 0x100) + 1;
        long folded = length > Long.BYTES
                ? wordAt(position + 1)
                : wordAt(position) << (Long.SIZE - Byte.SIZE * length) >>> (Long.SIZE - 7 * length);
        advance(length);
        return (folded >>> 1) ^ -(folded & 1);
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

    /** Bytes beyond the array's end count as zero. */
    private long wordAt(int start) {
        return start <= bytes.length - Long.BYTES ? (long) ByteWriter.WORDS.get(bytes, start) : lastWordAt(start);
    }

    private long lastWordAt(int start) {
        long word = 0;
        for (int i = bytes.length - 1; i >= start; i--) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
        }
        return word;
    }

    private int advance(int length) {
        int start = Objects.checkFromIndexSize(position, length, limit);
        position += length;
        return start;
    }
}
