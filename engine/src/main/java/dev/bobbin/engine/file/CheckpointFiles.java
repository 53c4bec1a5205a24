package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.block.BlockReader;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.TaskAttemptContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.jspecify.annotations.Nullable;

/** A dataset as one block in a file for each partition. Only the program that wrote them reads them. */
public record CheckpointFiles<T extends @Nullable Object>(String directory, Map<String, String> overrides)
        implements Operator<T>, OutputForms.PartFiles<T> {
    /** Names a new directory within the given one, with its file system. */
    public static String newDirectory(String parent, Map<String, String> overrides, Environment environment) {
        try {
            var path = new Path(parent, "bobbin-" + UUID.randomUUID());
            var system = path.getFileSystem(HadoopSetup.with(overrides, environment));
            if (!system.mkdirs(path, new org.apache.hadoop.fs.permission.FsPermission("700"))) {
                throw new IOException("it could not be made");
            }
            return system.makeQualified(path).toString();
        } catch (IOException | IllegalArgumentException e) {
            throw new BobbinException("Cannot keep checkpoints in " + parent + ": " + e.getMessage(), e);
        }
    }

    public void delete(Environment environment) {
        try {
            var path = new Path(directory);
            path.getFileSystem(HadoopSetup.with(overrides, environment)).delete(path, true);
        } catch (IOException e) {
            Console.say("Could not delete " + directory + ": " + e.getMessage());
        }
    }

    @Override
    public void write(Flow<T> records, TaskAttemptContext context, OutputCommitter committer, Part part)
            throws Exception {
        var writer = part.task()
                .own(new BlockWriter(1, part.codecs(), part.task().scratch(), part.budgetBytes(), (_, whole) -> whole));
        PackedFlow.<T>store(records, writer);
        try (var block = part.finishSpill(writer).sender(0);
                var out = create("", context, committer, part)) {
            block.sendTo(out, new byte[BlockWriter.CHUNK_BYTES]);
        }
    }

    @Override
    public Flow<T> open(Part part) throws IOException {
        var file = new Path(directory, OutputForms.partName(part.partition()));
        var system = file.getFileSystem(HadoopSetup.with(overrides, part.task().environment()));
        var in = part.task().own(system.open(file));
        var reader = new BlockReader(part.codecs());
        reader.begin(BlockReader.Input.of(in), system.getFileStatus(file).getLen());
        return new PackedFlow<T>(
                kept -> {
                    try {
                        var chunk = reader.next(kept);
                        if (chunk == null) {
                            in.close();
                        }
                        return chunk;
                    } catch (IOException e) {
                        throw new IOException("Cannot read " + file + ": " + e.getMessage(), e);
                    }
                },
                part.task());
    }
}
