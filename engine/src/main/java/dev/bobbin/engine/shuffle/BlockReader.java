package dev.bobbin.engine.shuffle;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.ValueReader;
import dev.bobbin.engine.flow.PairSink;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads blocks back into pairs. No byte is decoded before its chunk's checksum has been checked. */
public final class BlockReader {
    private final Codecs codecs;
    private final CRC32C crc = new CRC32C();
    private final ByteBuffer header = ByteBuffer.allocate(PartitionedWriter.CHUNK_HEADER_BYTES);
    private byte[] chunk = new byte[256];
    private InputStream in = InputStream.nullInputStream();
    private long remaining;

    public BlockReader(Codecs codecs) {
        this.codecs = codecs;
    }

    /** Starts on the block that is the next {@code size} bytes of the stream. */
    public void begin(InputStream in, long size) {
        this.in = in;
        this.remaining = size;
    }

    /** Returns a reader that is valid until the next call, or null at the end of the block. */
    public @Nullable ValueReader nextChunk() throws IOException {
        if (remaining == 0) {
            return null;
        }
        readFully(header.array(), header.capacity());
        int length = header.getInt(0);
        if (length <= 0 || length > remaining) {
            throw new StreamCorruptedException("a block is damaged: a chunk's length does not fit");
        }
        if (length > chunk.length) {
            chunk = new byte[Math.clamp(2L * chunk.length, length, ByteWriter.MAX_SIZE)];
        }
        readFully(chunk, length);
        crc.reset();
        crc.update(chunk, 0, length);
        if ((int) crc.getValue() != header.getInt(Integer.BYTES)) {
            throw new StreamCorruptedException("a block is damaged: its checksum does not match");
        }
        return codecs.reader(new ByteReader(chunk, 0, length));
    }

    /** Gives a chunk's keys and values to the sink. */
    public static <K extends @Nullable Object, V extends @Nullable Object> void forEachPair(
            ValueReader chunk, PairSink<K, V> sink) throws Exception {
        while (chunk.hasNext()) {
            sink.accept(chunk.<K>next(), chunk.<V>next());
        }
    }

    private void readFully(byte[] buffer, int length) throws IOException {
        if (in.readNBytes(buffer, 0, length) < length) {
            throw new EOFException("a block was cut short");
        }
        remaining -= length;
    }
}
