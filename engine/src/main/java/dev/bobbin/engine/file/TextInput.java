package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import dev.bobbin.engine.Environment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;

/** Finds text files and cuts them into splits, on the driver. */
public final class TextInput {
    /** A last piece that is less than this much over a split's size stays with the one before. */
    private static final double SLACK = 1.1;

    /** One task's input. The description is what {@link TextLines} needs to read it. */
    public record Split(byte[] description, long bytes, List<String> hosts, List<String> racks) {}

    private TextInput() {}

    public static List<Split> splits(String paths, int minPartitions, Environment environment) {
        var configuration = HadoopSetup.of(environment);
        try {
            var files = new ArrayList<FileStatus>();
            for (var pattern : separate(paths)) {
                list(new Path(pattern), configuration, files);
            }
            long goal =
                    Math.ceilDiv(files.stream().mapToLong(FileStatus::getLen).sum(), minPartitions);
            var codecs = new CompressionCodecFactory(configuration);
            var splits = new ArrayList<Split>();
            for (var file : files) {
                var codec = codecs.getCodec(file.getPath());
                boolean splittable = codec == null || codec instanceof SplittableCompressionCodec;
                long size = splittable ? Math.min(goal, file.getBlockSize()) : file.getLen();
                cut(file, Math.max(1, size), file.getPath().getFileSystem(configuration), splits);
            }
            return splits;
        } catch (IOException | IllegalArgumentException e) {
            throw new BobbinException("Cannot read " + paths + ": " + e.getMessage(), e);
        }
    }

    /** Splits at the commas that are not within a glob's braces. */
    private static List<String> separate(String paths) {
        return List.of(paths.split(",(?![^{}]*})", -1));
    }

    private static void list(Path pattern, Configuration configuration, List<FileStatus> files) throws IOException {
        var system = pattern.getFileSystem(configuration);
        var matches = system.globStatus(pattern);
        if (matches == null || matches.length == 0) {
            var hint = pattern.toUri().getScheme() == null && !(system instanceof LocalFileSystem)
                    ? " To read a local file, write file:///path."
                    : "";
            throw new BobbinException("There is no file at " + system.makeQualified(pattern) + "." + hint);
        }
        for (var match : matches) {
            // A file that is asked for by its full name is read even if it is hidden.
            if (isHidden(match) && !match.getPath().getName().equals(pattern.getName())) {
                continue;
            }
            var entries = match.isDirectory() ? system.listStatus(match.getPath()) : new FileStatus[] {match};
            Arrays.sort(entries);
            for (var entry : entries) {
                if (match.isDirectory() && isHidden(entry)) {
                    continue;
                }
                if (entry.isDirectory()) {
                    throw new IOException(
                            entry.getPath() + " is a directory within it. Name its files with a glob, such as "
                                    + match.getPath() + "/*");
                }
                files.add(entry);
            }
        }
    }

    private static boolean isHidden(FileStatus file) {
        var name = file.getPath().getName();
        return name.startsWith("_") || name.startsWith(".");
    }

    private static void cut(FileStatus file, long size, FileSystem system, List<Split> splits) throws IOException {
        boolean local = system instanceof LocalFileSystem;
        var blocks = local ? new BlockLocation[0] : system.getFileBlockLocations(file, 0, file.getLen());
        int block = 0;
        for (long start = 0; start < file.getLen(); ) {
            long rest = file.getLen() - start;
            long length = rest > size * SLACK ? size : rest;
            while (block + 1 < blocks.length && blocks[block + 1].getOffset() <= start + length / 2) {
                block++;
            }
            var location = blocks.length == 0 ? new BlockLocation() : blocks[block];
            var racks = Arrays.stream(location.getTopologyPaths())
                    .map(node -> node.substring(0, Math.max(0, node.lastIndexOf('/'))))
                    .distinct()
                    .toList();
            byte[] description = new TextLines.Slice(file.getPath().toUri().toString(), start, length).toBytes();
            splits.add(new Split(description, length, List.of(location.getHosts()), racks));
            start += length;
        }
    }
}
