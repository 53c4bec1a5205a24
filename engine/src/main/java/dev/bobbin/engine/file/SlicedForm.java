package dev.bobbin.engine.file;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.engine.plan.TaskScope;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Input that is slices of the files that some paths name. */
interface SlicedForm<T extends @Nullable Object> extends InputForm<T> {
    /** The size of slice that stands for all of a file, even an empty one. */
    long WHOLE = Long.MAX_VALUE;

    record Slice(String uri, long start, long length) implements Serializable {
        private static final MessageCodec<Slice> CODEC = new MessageCodec<>(Slice.class);

        Path path() {
            return new Path(URI.create(uri));
        }

        InputStream openDecompressed(Configuration configuration) throws IOException {
            var codec = new CompressionCodecFactory(configuration).getCodec(path());
            var in = path().getFileSystem(configuration).open(path());
            try {
                return codec == null || length == 0 ? in : codec.createInputStream(in);
            } catch (IOException | RuntimeException e) {
                in.close();
                throw e;
            }
        }
    }

    String paths();

    /** Adjusts the size of slice that would suit the file. */
    long sliceBytes(long wanted, FileStatus file, @Nullable CompressionCodec codec) throws IOException;

    Records<T> open(Slice slice, JobConf configuration, TaskScope task) throws IOException;

    @Override
    default List<Piece> pieces(JobConf configuration, int minPartitions) throws IOException {
        var files = FileListing.of(paths(), configuration);
        long goal = Math.ceilDiv(files.stream().mapToLong(FileStatus::getLen).sum(), minPartitions);
        var codecs = new CompressionCodecFactory(configuration);
        var pieces = new ArrayList<Piece>();
        for (var file : files) {
            long wanted = Math.max(1, Math.min(goal, file.getBlockSize()));
            cut(file, sliceBytes(wanted, file, codecs.getCodec(file.getPath())), configuration, pieces);
        }
        return pieces;
    }

    @Override
    default Named<T> find(byte[] description, JobConf configuration, TaskScope task) {
        var slice = Slice.CODEC.read(new ByteReader(description));
        return new Named<T>(slice.path().toString(), true, () -> open(slice, configuration, task));
    }

    private static void cut(FileStatus file, long size, Configuration configuration, List<Piece> pieces)
            throws IOException {
        var blocks = blocksOf(file, configuration);
        int block = 0;
        for (long start = 0; start < file.getLen() || size == WHOLE; ) {
            long rest = file.getLen() - start;
            // A last piece of under a tenth stays with the one before.
            long length = rest > size * 1.1 ? size : rest;
            while (block + 1 < blocks.length && blocks[block + 1].getOffset() <= start + length / 2) {
                block++;
            }
            var location = blocks.length == 0 ? new BlockLocation() : blocks[block];
            var racks = Arrays.stream(location.getTopologyPaths())
                    .map(node -> node.substring(0, Math.max(0, node.lastIndexOf('/'))))
                    .distinct()
                    .toList();
            var out = new ByteWriter(128);
            Slice.CODEC.write(out, new Slice(file.getPath().toUri().toString(), start, length));
            pieces.add(new Piece(
                    out.toByteArray(),
                    file.getPath().toString(),
                    length,
                    file.getBlockSize(),
                    List.of(location.getHosts()),
                    racks));
            start += length;
            if (size == WHOLE) {
                return;
            }
        }
    }

    /** Asking where a small file lies would take longer than moving it. */
    private static BlockLocation[] blocksOf(FileStatus file, Configuration configuration) throws IOException {
        return file.getLen() < Math.min(1 << 20, file.getBlockSize())
                        || "file".equals(file.getPath().toUri().getScheme())
                ? new BlockLocation[0]
                : file.getPath().getFileSystem(configuration).getFileBlockLocations(file, 0, file.getLen());
    }
}
