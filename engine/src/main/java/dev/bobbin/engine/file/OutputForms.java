package dev.bobbin.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.Pair;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TaskAttemptContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The kinds of output. */
public final class OutputForms {
    private OutputForms() {}

    static String partName(int partition) {
        return String.format(Locale.ROOT, "part-%05d", partition);
    }

    /** One file for each partition, through the committer that suits the file system. */
    interface PartFiles<T extends @Nullable Object> extends OutputForm<T> {
        @Override
        default OutputCommitter committer(TaskAttemptContext context) throws IOException {
            return PathOutputCommitterFactory.createCommitter(
                    FileOutputFormat.getOutputPath(context.getJobConf()), context);
        }

        default OutputStream create(String suffix, TaskAttemptContext context, OutputCommitter committer, Part part)
                throws IOException {
            var file = new Path(((PathOutputCommitter) committer).getWorkPath(), partName(part.partition()) + suffix);
            return file.getFileSystem(context.getJobConf()).create(file, false);
        }
    }

    public record Lines<T extends @Nullable Object>() implements PartFiles<T> {
        @Override
        public void write(Flow<T> records, TaskAttemptContext context, OutputCommitter committer, Part part)
                throws Exception {
            var configuration = context.getJobConf();
            var codec = FileOutputFormat.getCompressOutput(configuration)
                    ? ReflectionUtils.newInstance(
                            FileOutputFormat.getOutputCompressorClass(configuration, GzipCodec.class), configuration)
                    : null;
            try (var file = create(codec == null ? "" : codec.getDefaultExtension(), context, committer, part);
                    var out = new BufferedWriter(
                            new OutputStreamWriter(codec == null ? file : codec.createOutputStream(file), UTF_8),
                            1 << 16)) {
                records.drain(record -> {
                    if (record == null) {
                        throw new TaskAbort(
                                "A null record cannot be saved as text. Filter it out, or map it to a string.", null);
                    }
                    out.append(record.toString()).append('\n');
                });
            }
        }
    }

    /** Through the output format and the committer of the old API that the configuration names. */
    public record OldApi<K extends @Nullable Object, V extends @Nullable Object>() implements OutputForm<Pair<K, V>> {
        @Override
        public void check(TaskAttemptContext context) throws IOException {
            var configuration = context.getJobConf();
            configuration.getOutputFormat().checkOutputSpecs(null, configuration);
        }

        @Override
        public OutputCommitter committer(TaskAttemptContext context) {
            return context.getJobConf().getOutputCommitter();
        }

        @Override
        @SuppressWarnings("unchecked") // The program named the types.
        public void write(Flow<Pair<K, V>> records, TaskAttemptContext context, OutputCommitter committer, Part part)
                throws Exception {
            var configuration = context.getJobConf();
            if (committer instanceof org.apache.hadoop.mapred.FileOutputCommitter files
                    && FileOutputFormat.getOutputPath(configuration) != null) {
                FileOutputFormat.setWorkOutputPath(configuration, files.getTaskAttemptPath(context));
            }
            org.apache.hadoop.mapred.RecordWriter<K, V> writer = configuration
                    .getOutputFormat()
                    .getRecordWriter(null, configuration, partName(part.partition()), Reporter.NULL);
            try (Closeable _ = () -> writer.close(Reporter.NULL)) {
                PackedFlow.<K, V>drainPairs(records, writer::write, part.task());
            }
        }
    }

    /** Through the output format of the new API that the configuration names. */
    interface NewFormat<T extends @Nullable Object> extends OutputForm<T> {
        @Override
        default void check(TaskAttemptContext context) throws Exception {
            formatOf(context).checkOutputSpecs(context);
        }

        @Override
        default OutputCommitter committer(TaskAttemptContext context) throws Exception {
            return formatOf(context).getOutputCommitter(context);
        }
    }

    public record NewApi<K extends @Nullable Object, V extends @Nullable Object>() implements NewFormat<Pair<K, V>> {
        @Override
        public void write(Flow<Pair<K, V>> records, TaskAttemptContext context, OutputCommitter committer, Part part)
                throws Exception {
            var writer = OutputForms.<K, V>formatOf(context).getRecordWriter(Attempts.forNewApi(context));
            try (AutoCloseable _ = () -> writer.close(context)) {
                PackedFlow.<K, V>drainPairs(records, writer::write, part.task());
            }
        }
    }

    /** The records come sorted by subdirectory, so only one file is open at a time. */
    public record ByDirectory<K extends @Nullable Object, V extends @Nullable Object>()
            implements NewFormat<Pair<String, Pair<K, V>>> {
        private static final Pattern VISIBLE_NAMES = Pattern.compile("[^_./:][^/:]*(/[^_./:][^/:]*)*");

        @Override
        public void write(
                Flow<Pair<String, Pair<K, V>>> records,
                TaskAttemptContext context,
                OutputCommitter committer,
                Part part)
                throws Exception {
            try (var files = new AutoCloseable() {
                @Nullable
                String directory;

                @Nullable
                RecordWriter<K, V> writer;

                RecordWriter<K, V> writerFor(@Nullable String wanted) throws Exception {
                    if (writer != null && Objects.equals(wanted, directory)) {
                        return writer;
                    }
                    if (wanted == null || !VISIBLE_NAMES.matcher(wanted).matches()) {
                        throw new TaskAbort(
                                "\"" + wanted
                                        + "\" cannot be a subdirectory. Give a relative path with no colon, whose names do not start with _ or a dot.",
                                null);
                    }
                    close();
                    directory = wanted;
                    context.getJobConf().set("mapreduce.output.basename", wanted + "/part");
                    writer = OutputForms.<K, V>formatOf(context).getRecordWriter(Attempts.forNewApi(context));
                    return writer;
                }

                @Override
                public void close() throws IOException {
                    var open = writer;
                    writer = null;
                    try {
                        if (open != null) {
                            open.close(context);
                        }
                    } catch (InterruptedException _) {
                        throw new InterruptedIOException();
                    }
                }
            }) {
                records.drain(record -> files.writerFor(record.key())
                        .write(record.value().key(), record.value().value()));
            }
        }
    }

    @SuppressWarnings("unchecked") // The program named the types.
    private static <K extends @Nullable Object, V extends @Nullable Object> OutputFormat<K, V> formatOf(
            TaskAttemptContext context) throws ClassNotFoundException {
        return (OutputFormat<K, V>) ReflectionUtils.newInstance(context.getOutputFormatClass(), context.getJobConf());
    }
}
