package dev.bobbin.engine.file;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Pair;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.plan.TaskScope;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Input through an {@code InputFormat} of either of Hadoop's APIs. */
public final class FormatForms {
    /** Splits do not say how large their file's blocks are. This is Hadoop's default. */
    private static final long BLOCK_BYTES = 128 << 20;

    private FormatForms() {}

    /** With {@code paths}, the format is one that reads files. */
    public record OldApi<K extends @Nullable Object, V extends @Nullable Object>(
            Class<?> format, @Nullable String paths) implements InputForm<Pair<K, V>> {
        @Override
        public List<Piece> pieces(JobConf configuration, int minPartitions) throws Exception {
            setPaths(paths, configuration);
            var pieces = new ArrayList<Piece>();
            for (var split : newFormat(configuration).getSplits(configuration, minPartitions)) {
                pieces.add(pieceOf(split, split.getLength(), split.getLocations()));
            }
            return pieces;
        }

        @Override
        public Named<Pair<K, V>> find(byte[] description, JobConf configuration, TaskScope task) throws Exception {
            var split = (org.apache.hadoop.mapred.InputSplit) splitOf(description, configuration);
            Attempts.context(configuration, "0", task);
            return FormatForms.<Pair<K, V>>named(split, () -> {
                var reader = newFormat(configuration).getRecordReader(split, configuration, Reporter.NULL);
                K key = reader.createKey();
                V value = reader.createValue();
                return new Copying<K, V>(task, reader, () -> reader.next(key, value), () -> key, () -> value);
            });
        }

        @SuppressWarnings("unchecked") // The program named the types.
        private org.apache.hadoop.mapred.InputFormat<K, V> newFormat(JobConf configuration) {
            return (org.apache.hadoop.mapred.InputFormat<K, V>) ReflectionUtils.newInstance(format, configuration);
        }
    }

    /** With {@code paths}, the format is one that reads files. */
    public record NewApi<K extends @Nullable Object, V extends @Nullable Object>(
            Class<?> format, @Nullable String paths) implements InputForm<Pair<K, V>> {
        @Override
        public List<Piece> pieces(JobConf configuration, int minPartitions) throws Exception {
            setPaths(paths, configuration);
            var pieces = new ArrayList<Piece>();
            for (InputSplit split :
                    newFormat(configuration).getSplits(new JobContextImpl(configuration, new JobID("0", 0)))) {
                pieces.add(pieceOf(split, split.getLength(), split.getLocations()));
            }
            return pieces;
        }

        @Override
        public Named<Pair<K, V>> find(byte[] description, JobConf configuration, TaskScope task) throws Exception {
            var split = (InputSplit) splitOf(description, configuration);
            var context = Attempts.forNewApi(Attempts.context(configuration, "0", task));
            return FormatForms.<Pair<K, V>>named(split, () -> {
                var reader = newFormat(configuration).createRecordReader(split, context);
                try {
                    reader.initialize(split, context);
                } catch (IOException | RuntimeException e) {
                    try (reader) {
                        throw e;
                    }
                }
                return new Copying<K, V>(
                        task, reader, reader::nextKeyValue, reader::getCurrentKey, reader::getCurrentValue);
            });
        }

        @SuppressWarnings("unchecked") // The program named the types.
        private org.apache.hadoop.mapreduce.InputFormat<K, V> newFormat(JobConf configuration) {
            return (org.apache.hadoop.mapreduce.InputFormat<K, V>) ReflectionUtils.newInstance(format, configuration);
        }
    }

    private static void setPaths(@Nullable String paths, JobConf configuration) {
        if (paths != null) {
            org.apache.hadoop.mapred.FileInputFormat.setInputPaths(configuration, paths);
        }
    }

    private static Piece pieceOf(Object split, long bytes, String @Nullable [] hosts) throws IOException {
        var buffer = new ByteArrayOutputStream();
        var out = new DataOutputStream(buffer);
        out.writeUTF(split.getClass().getName());
        if (split instanceof Writable writable) {
            writable.write(out);
        } else {
            Closures.write(split, out);
        }
        var known = Stream.of(requireNonNullElse(hosts, new String[0]))
                .filter(Objects::nonNull)
                .toList();
        return new Piece(
                buffer.toByteArray(),
                fileOf(split).map(Path::toString).orElse(""),
                bytes,
                fileOf(split).isPresent() ? BLOCK_BYTES : 0,
                known,
                List.of());
    }

    private static Object splitOf(byte[] description, JobConf configuration)
            throws IOException, ClassNotFoundException {
        var in = new DataInputStream(new ByteArrayInputStream(description));
        var type = configuration.getClassByName(in.readUTF());
        if (!Writable.class.isAssignableFrom(type)) {
            return Closures.read(in.readAllBytes(), configuration.getClassLoader());
        }
        var split = (Writable) ReflectionUtils.newInstance(type, configuration);
        split.readFields(in);
        return split;
    }

    private static Optional<Path> fileOf(Object split) {
        return switch (split) {
            case FileSplit slice -> Optional.of(slice.getPath());
            case org.apache.hadoop.mapred.FileSplit slice -> Optional.of(slice.getPath());
            default -> Optional.empty();
        };
    }

    private static <T extends @Nullable Object> InputForm.Named<T> named(
            Object split, Callable<InputForm.Records<T>> opener) {
        var file = fileOf(split);
        return new InputForm.Named<T>(file.map(Path::toString).orElseGet(split::toString), file.isPresent(), opener);
    }

    private static final class Copying<K extends @Nullable Object, V extends @Nullable Object>
            implements InputForm.Records<Pair<K, V>> {
        private final Closeable reader;
        private final Callable<Boolean> next;
        private final Copier<K> keys;
        private final Copier<V> values;

        Copying(TaskScope task, Closeable reader, Callable<Boolean> next, Callable<K> key, Callable<V> value) {
            this.reader = reader;
            this.next = next;
            this.keys = new Copier<K>(key, task.environment().codecs());
            this.values = new Copier<V>(value, task.environment().codecs());
        }

        @Override
        public boolean advance() throws Exception {
            return next.call();
        }

        @Override
        public Pair<K, V> current() throws Exception {
            return new Pair<K, V>(keys.own(), values.own());
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }

    /** Copies every Writable, and anything else until the reader has shown that it makes a new object each time. */
    private static final class Copier<T extends @Nullable Object> {
        private final Callable<T> current;
        private final Codecs codecs;
        private @Nullable Object previous;

        Copier(Callable<T> current, Codecs codecs) {
            this.current = current;
            this.codecs = codecs;
        }

        @SuppressWarnings({"unchecked", "NullAway", "ReferenceEquality"}) // A copy has its original's class.
        T own() throws Exception {
            T record = current.call();
            boolean fresh = previous != null && previous != record && !(record instanceof Writable);
            previous = record;
            return fresh ? record : (T) copy(record);
        }

        private @Nullable Object copy(@Nullable Object record) {
            return switch (record) {
                case Text text when text.getClass() == Text.class -> new Text(text);
                case LongWritable number when number.getClass() == LongWritable.class -> new LongWritable(number.get());
                case IntWritable number when number.getClass() == IntWritable.class -> new IntWritable(number.get());
                case BytesWritable bytes
                when bytes.getClass() == BytesWritable.class -> new BytesWritable(bytes.copyBytes());
                case NullWritable nothing -> nothing;
                case null, default -> codecs.<@Nullable Object>copy(record);
            };
        }
    }
}
