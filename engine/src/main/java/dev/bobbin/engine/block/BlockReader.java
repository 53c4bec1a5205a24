package dev.bobbin.engine.block;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Codecs;
import java.io.DataInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Cuts blocks into their chunks. Of bytes that were on a disk or a network, none is decoded before its checksum has been checked. */
public final class BlockReader {
    /** Where bytes come from. */
    public interface Input {
        /** Fills the start of the array, or throws. */
        void readFully(byte[] bytes, int length) throws IOException;

        static Input of(DataInput in) {
            return (bytes, length) -> in.readFully(bytes, 0, length);
        }
    }

    private final Codecs codecs;
    private final CRC32C crc = new CRC32C();
    private final ByteBuffer header = ByteBuffer.allocate(BlockWriter.HEADER_BYTES);
    private byte[] buffer = {};

    // The block lies in `in` or, if that is null, in `memory`.
    private @Nullable Input in;
    private byte[] memory = {};
    private int position;
    private long remaining;

    public BlockReader(Codecs codecs) {
        this.codecs = codecs;
    }

    /** Starts on the block that is the next {@code size} bytes of the input. */
    public void begin(Input input, long size) {
        in = input;
        remaining = size;
    }

    void begin(byte[] bytes, int start, long size) {
        in = null;
        memory = bytes;
        position = start;
        remaining = size;
    }

    /** Lets go of its buffer, since a task keeps its readers until it ends. */
    void release() {
        buffer = new byte[0];
        memory = buffer;
        remaining = 0;
    }

    /** As {@link Chunks#next}. */
    public @Nullable Chunk next(boolean kept) throws IOException {
        if (remaining == 0) {
            return null;
        }
        if (in == null) {
            int length = new ByteReader(memory, position, Integer.BYTES).readInt();
            position += BlockWriter.HEADER_BYTES + length;
            remaining -= BlockWriter.HEADER_BYTES + length;
            return codecs.chunk(memory, position - length, position);
        }
        try {
            return read(in, kept);
        } catch (EOFException e) {
            throw new IOException("a block was cut short", e);
        }
    }

    private Chunk read(Input input, boolean kept) throws IOException {
        input.readFully(header.array(), header.capacity());
        remaining -= header.capacity();
        int length = header.getInt(0);
        if (length <= 0 || length > remaining) {
            throw new StreamCorruptedException("a block is damaged: a chunk's length does not fit");
        }
        if (!kept && length > buffer.length) {
            buffer = new byte[Math.clamp(2L * buffer.length, length, ByteWriter.MAX_SIZE)];
        }
        byte[] bytes = kept ? new byte[length] : buffer;
        input.readFully(bytes, length);
        remaining -= length;
        crc.reset();
        crc.update(bytes, 0, length);
        if ((int) crc.getValue() != header.getInt(Integer.BYTES)) {
            throw new StreamCorruptedException("a block is damaged: its checksum does not match");
        }
        return codecs.chunk(bytes, 0, length);
    }
}
