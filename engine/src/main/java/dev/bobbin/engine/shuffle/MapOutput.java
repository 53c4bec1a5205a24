package dev.bobbin.engine.shuffle;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/**
 * What one writer wrote.
 *
 * @param runs for each time that it was written out, where each partition starts, and then where the last one ends
 * @param checksum the same for two outputs with the same bytes
 */
public record MapOutput(Storage storage, List<long[]> runs, long checksum) {
    /** Where the bytes are. */
    public sealed interface Storage {}

    record InMemory(byte[] bytes) implements Storage {}

    record OnDisk(Path file) implements Storage {}

    public long size(int partition) {
        long size = 0;
        for (long[] offsets : runs) {
            size += offsets[partition + 1] - offsets[partition];
        }
        return size;
    }

    /** Opens the {@link #size} bytes of one partition's block. */
    public InputStream open(int partition) throws IOException {
        return switch (storage) {
            case InMemory(byte[] bytes) ->
                new ByteArrayInputStream(bytes, (int) runs.getFirst()[partition], (int) size(partition));
            case OnDisk(Path file) -> new BufferedInputStream(new FileBlock(file, runs.iterator(), partition));
        };
    }

    public void delete() throws IOException {
        if (storage instanceof OnDisk(Path file)) {
            Files.deleteIfExists(file);
        }
    }

    long bytesInMemory() {
        return storage instanceof InMemory(byte[] bytes) ? bytes.length : 0;
    }

    private static final class FileBlock extends InputStream {
        private final RandomAccessFile file;
        private final Iterator<long[]> runs;
        private final int partition;
        private long leftInRun;

        FileBlock(Path file, Iterator<long[]> runs, int partition) throws IOException {
            this.file = new RandomAccessFile(file.toFile(), "r");
            this.runs = runs;
            this.partition = partition;
        }

        @Override
        public int read() throws IOException {
            byte[] one = readNBytes(1);
            return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            while (leftInRun == 0) {
                if (!runs.hasNext()) {
                    return -1;
                }
                long[] offsets = runs.next();
                file.seek(offsets[partition]);
                leftInRun = offsets[partition + 1] - offsets[partition];
            }
            int count = (int) Math.min(length, leftInRun);
            file.readFully(buffer, offset, count);
            leftInRun -= count;
            return count;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
