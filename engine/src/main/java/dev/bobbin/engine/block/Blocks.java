package dev.bobbin.engine.block;

import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Codecs;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one {@link BlockWriter} wrote: a block for each partition, in one piece for each run.
 *
 * @param file holds the runs that are not in memory
 * @param checksum the same for two outputs with the same bytes
 */
public record Blocks(List<Run> runs, @Nullable Path file, long checksum) {
    /** Where each partition starts and then where the last one ends, in {@code bytes} or, without those, in the file. */
    record Run(long[] offsets, byte @Nullable [] bytes) {
        long size(int partition) {
            return offsets[partition + 1] - offsets[partition];
        }
    }

    /** Returns the only run if it is in memory, as those of most small outputs are, and so can be read with no ado. */
    @Nullable
    Run wholeInMemory() {
        return file == null && runs.size() == 1 ? runs.getFirst() : null;
    }

    public long size(int partition) {
        long size = 0;
        for (var run : runs) {
            size += run.size(partition);
        }
        return size;
    }

    public Chunks read(int partition, Codecs codecs) throws IOException {
        var reader = new BlockReader(codecs);
        var in = open(partition);
        var rest = runs.iterator();
        return new Chunks() {
            @Override
            public @Nullable Chunk next(boolean kept) throws IOException {
                var chunk = reader.next(kept);
                while (chunk == null && rest.hasNext()) {
                    var run = rest.next();
                    if (run.bytes() != null) {
                        reader.begin(run.bytes(), (int) run.offsets()[partition], run.size(partition));
                    } else {
                        reader.begin(BlockReader.Input.of(in.at(run.offsets()[partition])), run.size(partition));
                    }
                    chunk = reader.next(kept);
                }
                if (chunk == null) {
                    close();
                }
                return chunk;
            }

            @Override
            public void close() throws IOException {
                reader.release();
                in.close();
            }
        };
    }

    /** The bytes of one block, ready to be sent. */
    public interface Sender extends Closeable {
        void sendTo(OutputStream out, byte[] buffer) throws IOException;
    }

    /** Whatever can go wrong before a byte is sent does so here. */
    public Sender sender(int partition) throws IOException {
        var in = open(partition);
        return new Sender() {
            @Override
            public void sendTo(OutputStream out, byte[] buffer) throws IOException {
                for (var run : runs) {
                    long left = run.size(partition);
                    if (run.bytes() != null) {
                        out.write(run.bytes(), (int) run.offsets()[partition], (int) left);
                    } else if (left > 0) {
                        for (var source = in.at(run.offsets()[partition]); left > 0; left -= buffer.length) {
                            int count = (int) Math.min(left, buffer.length);
                            source.readFully(buffer, 0, count);
                            out.write(buffer, 0, count);
                        }
                    }
                }
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    public void delete() throws IOException {
        if (file != null) {
            Files.deleteIfExists(file);
        }
    }

    long bytesInMemory() {
        return runs.stream()
                .mapToLong(run -> run.bytes() == null ? 0 : run.bytes().length)
                .sum();
    }

    private OpenFile open(int partition) throws IOException {
        return new OpenFile(file == null || size(partition) == 0 ? null : new RandomAccessFile(file.toFile(), "r"));
    }

    /** An empty block opens nothing. */
    private record OpenFile(@Nullable RandomAccessFile file) implements Closeable {
        DataInput at(long offset) throws IOException {
            if (file == null) {
                return new DataInputStream(InputStream.nullInputStream());
            }
            file.seek(offset);
            return file;
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
