package dev.bobbin.engine.block;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.codec.LargeGroups;
import dev.bobbin.engine.codec.ValueWriter;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Packs records by partition. Whenever its buffers are full it ends a run, which goes to a file unless it may stay in
 * memory.
 *
 * <p>A partition's block is a series of chunks, each {@code [length][CRC32C][values][classes]} and readable on its own.
 */
public final class BlockWriter implements Closeable {
    public static final int CHUNK_BYTES = 64 << 10;
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** Buffers this small are used again and again, and stay in the processor's cache. */
    private static final long SHORTEST_RUN_BYTES = 4 << 20;

    /** Reading less than this at one place would wear out a disk's arm. */
    private static final long BYTES_PER_PIECE = 256 << 10;

    /** Decides whether a run stays in memory. */
    public interface Keeping {
        /** For a spill, which only its own task reads. */
        Keeping NOTHING = (_, _) -> false;

        /** Asked once for each run. A run is {@code whole} if it is the only one. */
        boolean keeps(long bytes, boolean whole);
    }

    private final ValueWriter values;
    private final Scratch scratch;
    private final Keeping keeping;
    private final long runBytes;
    private final @Nullable ByteWriter[] buffers;

    /** Where the open chunk starts in each buffer. At the buffer's end, none is open. */
    private final int[] chunkStarts;

    private final List<Blocks.Run> runs = new ArrayList<>();
    private final CRC32C crc = new CRC32C();
    private @Nullable Path file;
    private long fileBytes;
    private long buffered;
    private long checksum;

    public BlockWriter(int partitions, Codecs codecs, Scratch scratch, long budgetBytes, Keeping keeping) {
        this.values = codecs.referringWriter();
        this.scratch = scratch;
        this.keeping = keeping;
        // A growing buffer may be half empty, and those of the last run are still there.
        this.runBytes =
                Math.min(budgetBytes / 4, Math.clamp(partitions * BYTES_PER_PIECE, SHORTEST_RUN_BYTES, 1 << 30));
        this.buffers = new ByteWriter[partitions];
        this.chunkStarts = new int[partitions];
    }

    public void write(int partition, @Nullable Object record) throws IOException {
        var buffer = bufferFor(partition);
        int before = buffer.size();
        values.write(buffer, record);
        recordWritten(partition, buffer, before);
    }

    public void writePair(int partition, @Nullable Object key, @Nullable Object value) throws IOException {
        var buffer = bufferFor(partition);
        int before = buffer.size();
        values.writePair(buffer, key, value);
        recordWritten(partition, buffer, before);
    }

    /** Writes whole values that are already packed, from {@code start} to just before {@code end} in the chunk's bytes. */
    public void copy(int partition, Chunk source, int start, int end) throws IOException {
        var buffer = bufferFor(partition);
        int before = buffer.size();
        values.classes().addAll(source.classes());
        buffer.writeRaw(source.bytes(), start, end - start);
        written(partition, buffer, before);
    }

    /** Writes all the chunks to the first partition. */
    public void copyAll(Chunks chunks) throws IOException {
        for (var chunk = chunks.next(false); chunk != null; chunk = chunks.next(false)) {
            if (LargeGroups.Slice.in(chunk) == null) {
                copy(0, chunk, chunk.start(), chunk.end());
            } else {
                copyApart(0, chunk);
            }
        }
    }

    /** Ends the writing. The file, if there is one, is now the caller's to delete. */
    public Blocks finish() throws IOException {
        if (buffered > 0) {
            endRun(runs.isEmpty());
        }
        var blocks = new Blocks(runs, file, checksum);
        file = null;
        Arrays.fill(buffers, null);
        return blocks;
    }

    /** Deletes the file of an unfinished writer. */
    @Override
    public void close() throws IOException {
        Arrays.fill(buffers, null);
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }

    private ByteWriter bufferFor(int partition) {
        var buffer = buffers[partition];
        return buffer != null && buffer.size() > chunkStarts[partition] ? buffer : openChunk(partition);
    }

    private ByteWriter openChunk(int partition) {
        var buffer = buffers[partition] != null ? buffers[partition] : new ByteWriter(48);
        buffers[partition] = buffer;
        buffer.writeLong(0);
        buffered += HEADER_BYTES;
        return buffer;
    }

    private void recordWritten(int partition, ByteWriter buffer, int before) throws IOException {
        var groups = values.takeReferred();
        if (groups.isEmpty() || keeping.equals(Keeping.NOTHING)) {
            written(partition, buffer, before);
            return;
        }
        var record = new ByteWriter(0);
        record.writeRaw(buffer.array(), before, buffer.size() - before);
        buffer.truncate(before == chunkStarts[partition] + HEADER_BYTES ? chunkStarts[partition] : before);
        writeLargeGroups(partition, groups);
        var chunk = values.cut(record);
        copy(partition, chunk, chunk.start(), chunk.end());
    }

    private void writeLargeGroups(int partition, List<Group.Spilled> groups) throws IOException {
        for (var group : groups) {
            var inner = new ArrayList<Group.Spilled>();
            try (var chunks = group.opener().open()) {
                boolean first = true;
                for (var chunk = chunks.next(false); chunk != null; chunk = chunks.next(false)) {
                    inner.addAll(values.referredBy(chunk));
                    copyApart(partition, new LargeGroups.Slice(group.number(), first, chunk).toChunk());
                    first = false;
                }
            }
            writeLargeGroups(partition, inner);
        }
    }

    /** Writes a chunk that stays one of its own. */
    private void copyApart(int partition, Chunk chunk) throws IOException {
        sealIfOpen(partition);
        copy(partition, chunk, chunk.start(), chunk.end());
        sealIfOpen(partition);
    }

    private void sealIfOpen(int partition) {
        var buffer = buffers[partition];
        if (buffer != null && buffer.size() > chunkStarts[partition]) {
            seal(partition, buffer);
        }
    }

    private void written(int partition, ByteWriter buffer, int before) throws IOException {
        buffered += buffer.size() - before;
        if (buffer.size() - chunkStarts[partition] >= CHUNK_BYTES) {
            seal(partition, buffer);
        }
        if (buffered > runBytes) {
            endRun(false);
        }
    }

    private void seal(int partition, ByteWriter buffer) {
        values.seal(buffer);
        int start = chunkStarts[partition];
        int length = buffer.size() - start - HEADER_BYTES;
        crc.reset();
        crc.update(buffer.array(), start + HEADER_BYTES, length);
        buffer.overwriteInt(start, length);
        buffer.overwriteInt(start + Integer.BYTES, (int) crc.getValue());
        checksum = checksum * 0x100000001B3L + (((long) partition << 32) | crc.getValue());
        chunkStarts[partition] = buffer.size();
    }

    private void endRun(boolean whole) throws IOException {
        var offsets = new long[buffers.length + 1];
        for (int partition = 0; partition < buffers.length; partition++) {
            sealIfOpen(partition);
            var buffer = buffers[partition];
            offsets[partition + 1] = offsets[partition] + (buffer == null ? 0 : buffer.size());
        }
        long size = offsets[buffers.length];
        runs.add(size < ByteWriter.MAX_SIZE && keeping.keeps(size, whole) ? toMemory(offsets) : toFile(offsets));
        long capacity = 0;
        for (var buffer : buffers) {
            if (buffer != null) {
                buffer.truncate(0);
                capacity += buffer.array().length;
            }
        }
        // With sorted input, each run would leave another buffer large.
        if (capacity > 3 * runBytes) {
            Arrays.fill(buffers, null);
        }
        Arrays.fill(chunkStarts, 0);
        buffered = 0;
    }

    private Blocks.Run toMemory(long[] offsets) {
        var bytes = new byte[(int) offsets[buffers.length]];
        for (int partition = 0; partition < buffers.length; partition++) {
            var buffer = buffers[partition];
            if (buffer != null) {
                System.arraycopy(buffer.array(), 0, bytes, (int) offsets[partition], buffer.size());
            }
        }
        return new Blocks.Run(offsets, bytes);
    }

    private Blocks.Run toFile(long[] offsets) throws IOException {
        var target = file != null ? file : scratch.newFile("blocks");
        file = target;
        try (var out = new BufferedOutputStream(new FileOutputStream(target.toFile(), true), CHUNK_BYTES)) {
            for (var buffer : buffers) {
                // The JDK copies each write to native memory, which is dear for a large one.
                for (int at = 0; buffer != null && at < buffer.size(); at += CHUNK_BYTES) {
                    out.write(buffer.array(), at, Math.min(CHUNK_BYTES, buffer.size() - at));
                }
            }
        }
        Arrays.setAll(offsets, i -> fileBytes + offsets[i]);
        fileBytes = offsets[buffers.length];
        return new Blocks.Run(offsets, null);
    }
}
