package dev.bobbin.engine.shuffle;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.ValueWriter;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Packs pairs by partition, and moves them to a file whenever they outgrow its budget.
 *
 * <p>A partition's block is a series of chunks, each {@code [length][CRC32C][pairs]} and readable on its own.
 */
public final class PartitionedWriter implements Closeable {
    static final int CHUNK_HEADER_BYTES = 2 * Integer.BYTES;
    private static final int CHUNK_BYTES = 64 << 10;

    private final Codecs codecs;
    private final Scratch scratch;
    private final long budgetBytes;
    private final @Nullable ValueWriter[] open;
    private final Map<Integer, List<byte[]>> sealed = new HashMap<>();
    private final List<long[]> runs = new ArrayList<>();
    private final CRC32C crc = new CRC32C();

    private @Nullable Path file;
    private long written;
    private long buffered;
    private long checksum;

    public PartitionedWriter(int partitions, Codecs codecs, Scratch scratch, long budgetBytes) {
        this.codecs = codecs;
        this.scratch = scratch;
        // A growing buffer may be half empty.
        this.budgetBytes = budgetBytes / 2;
        this.open = new ValueWriter[partitions];
    }

    /** Maps a hash to one of {@code partitions} by its high bits. */
    public static int partitionOf(int hash, int partitions) {
        return (int) ((Integer.toUnsignedLong(hash) * partitions) >>> 32);
    }

    public void write(int hash, @Nullable Object key, @Nullable Object value) throws IOException {
        int partition = partitionOf(hash, open.length);
        var writer = open[partition];
        if (writer == null) {
            writer = codecs.writer(new ByteWriter(64));
            open[partition] = writer;
        }
        var bytes = writer.bytes();
        int before = bytes.size();
        if (before == 0) {
            bytes.writeLong(0);
        }
        writer.write(key);
        writer.write(value);
        buffered += bytes.size() - before;
        if (bytes.size() >= CHUNK_BYTES) {
            sealed.computeIfAbsent(partition, _ -> new ArrayList<>())
                    .add(seal(partition, bytes).toByteArray());
            writer.reset();
        }
        if (buffered > budgetBytes) {
            spill();
        }
    }

    /** Ends the writing. The output stays in memory if none has spilled and {@code mayKeep} accepts its size. */
    public MapOutput finish(LongPredicate mayKeep) throws IOException {
        if (file == null && (buffered == 0 || (buffered < ByteWriter.MAX_SIZE && mayKeep.test(buffered)))) {
            var memory = ByteBuffer.allocate((int) buffered);
            writeRun(memory::put);
            return new MapOutput(new MapOutput.InMemory(memory.array()), runs, checksum);
        }
        var finished = spill();
        file = null;
        return new MapOutput(new MapOutput.OnDisk(finished), runs, checksum);
    }

    /** Deletes the file of an unfinished writer. */
    @Override
    public void close() throws IOException {
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }

    private interface Destination {
        void write(byte[] bytes, int offset, int length) throws IOException;
    }

    private Path spill() throws IOException {
        var target = file != null ? file : scratch.newFile("shuffle");
        file = target;
        try (var out = new BufferedOutputStream(new FileOutputStream(target.toFile(), true), CHUNK_BYTES)) {
            writeRun(out::write);
        }
        return target;
    }

    private void writeRun(Destination destination) throws IOException {
        var offsets = new long[open.length + 1];
        for (int partition = 0; partition < open.length; partition++) {
            offsets[partition] = written;
            var writer = open[partition];
            if (writer == null) {
                continue;
            }
            for (byte[] chunk : sealed.getOrDefault(partition, List.of())) {
                destination.write(chunk, 0, chunk.length);
                written += chunk.length;
            }
            var bytes = writer.bytes();
            if (bytes.size() > 0) {
                destination.write(seal(partition, bytes).array(), 0, bytes.size());
                written += bytes.size();
            }
            open[partition] = null;
        }
        offsets[open.length] = written;
        runs.add(offsets);
        sealed.clear();
        buffered = 0;
    }

    private ByteWriter seal(int partition, ByteWriter chunk) {
        int length = chunk.size() - CHUNK_HEADER_BYTES;
        crc.reset();
        crc.update(chunk.array(), CHUNK_HEADER_BYTES, length);
        chunk.overwriteInt(0, length);
        chunk.overwriteInt(Integer.BYTES, (int) crc.getValue());
        checksum = checksum * 0x100000001B3L + (((long) partition << 32) | crc.getValue());
        return chunk;
    }
}
