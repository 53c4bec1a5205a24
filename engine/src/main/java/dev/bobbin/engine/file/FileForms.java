package dev.bobbin.engine.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.BinaryFile;
import dev.bobbin.Pair;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.plan.TaskScope;
import dev.bobbin.engine.shared.Surroundings;
import dev.bobbin.spi.CurrentTask;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LineRecordReader;
import org.jspecify.annotations.Nullable;

/** The kinds of file that the API reads without a word of Hadoop. */
public final class FileForms {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private static final int SHORTEST_BZIP2 = 14;

    private FileForms() {}

    /** The lines that start within each slice. */
    public record Lines(String paths, String charset) implements SlicedForm<String> {
        @Override
        public long sliceBytes(long wanted, FileStatus file, @Nullable CompressionCodec codec) {
            return endsLinesAsAscii() && (codec == null || codec instanceof SplittableCompressionCodec)
                    ? wanted
                    : file.getLen();
        }

        @Override
        public Records<String> open(Slice slice, JobConf configuration, TaskScope task) throws IOException {
            var decoder = decoder(charset, task);
            if (!endsLinesAsAscii()) {
                var reader = new BufferedReader(new InputStreamReader(slice.openDecompressed(configuration), decoder));
                boolean[] first = {true};
                return until(reader, () -> {
                    var line = reader.readLine();
                    boolean marked = first[0] && line != null;
                    first[0] = false;
                    return marked ? withoutMark(requireNonNull(line)) : line;
                });
            }
            if (slice.start() == 0 && slice.uri().endsWith(".bz2")) {
                requireBzip2(slice.path(), configuration);
            }
            var delimiter = configuration.get("textinputformat.record.delimiter");
            var split = new FileSplit(slice.path(), slice.start(), slice.length(), new String[0]);
            var reader = new LineRecordReader(
                    configuration, split, delimiter == null ? null : delimiter.getBytes(decoder.charset()));
            var offset = new LongWritable();
            var line = new Text();
            return until(
                    reader,
                    () -> reader.next(offset, line)
                            ? decode(line.getBytes(), line.getLength(), decoder, offset.get())
                            : null);
        }

        /** Hadoop's reader searches for a block, and takes a file without any to be empty. */
        private static void requireBzip2(Path file, Configuration configuration) throws IOException {
            try (var in = file.getFileSystem(configuration).open(file)) {
                byte[] start = in.readNBytes(SHORTEST_BZIP2);
                if (start.length < SHORTEST_BZIP2 || !new String(start, ISO_8859_1).startsWith("BZh")) {
                    throw new IOException("it is not in the bzip2 format");
                }
            }
        }

        /** Only then can a reader find a line's start from the middle of a file. */
        private boolean endsLinesAsAscii() {
            return new String(new byte[] {'\r', '\n'}, Charset.forName(charset)).equals("\r\n");
        }
    }

    public record WholeText(String paths, String charset) implements SlicedForm<Pair<String, String>> {
        @Override
        public long sliceBytes(long wanted, FileStatus file, @Nullable CompressionCodec codec) {
            return WHOLE;
        }

        @Override
        public Records<Pair<String, String>> open(Slice slice, JobConf configuration, TaskScope task)
                throws IOException {
            try (var in = slice.openDecompressed(configuration)) {
                byte[] bytes = in.readAllBytes();
                return only(Pair.of(
                        slice.path().toString(), withoutMark(decode(bytes, bytes.length, decoder(charset, task), 0))));
            }
        }
    }

    /** The settings are all that a reader needs beyond the site's files, in whichever process it runs. */
    public record Binaries(String paths, Map<String, String> hadoopSettings)
            implements SlicedForm<Pair<String, BinaryFile>> {
        @Override
        public long sliceBytes(long wanted, FileStatus file, @Nullable CompressionCodec codec) {
            return WHOLE;
        }

        @Override
        public Records<Pair<String, BinaryFile>> open(Slice slice, JobConf configuration, TaskScope task) {
            var settings = hadoopSettings.entrySet().stream()
                    .map(entry -> Pair.of(entry.getKey(), entry.getValue()))
                    .toList();
            return only(Pair.<String, BinaryFile>of(slice.path().toString(), new Unread(slice, settings)));
        }
    }

    private record Unread(SlicedForm.Slice slice, List<Pair<String, String>> settings) implements BinaryFile {
        @Override
        public String path() {
            return slice.path().toString();
        }

        @Override
        public InputStream open() throws IOException {
            var overrides = settings.stream().collect(toMap(Pair::key, Pair::value));
            var configuration = CurrentTask.CONTEXT.isBound()
                    ? HadoopSetup.with(overrides, Surroundings.current().environment())
                    : HadoopSetup.configuration(
                            Settings.NONE, Thread.currentThread().getContextClassLoader());
            overrides.forEach(configuration::set);
            return slice.path().getFileSystem(configuration).open(slice.path());
        }

        @Override
        public String toString() {
            return path();
        }
    }

    public record FixedRecords(String paths, int length) implements SlicedForm<byte[]> {
        @Override
        public long sliceBytes(long wanted, FileStatus file, @Nullable CompressionCodec codec) {
            return codec == null ? Math.ceilDiv(wanted, length) * length : file.getLen();
        }

        @Override
        public Records<byte[]> open(Slice slice, JobConf configuration, TaskScope task) throws IOException {
            var raw = slice.openDecompressed(configuration);
            long[] left = {Long.MAX_VALUE};
            if (raw instanceof FSDataInputStream plain) {
                plain.seek(slice.start());
                left[0] = slice.length();
            }
            var in = new BufferedInputStream(raw, 64 << 10);
            return until(in, () -> {
                byte[] record = in.readNBytes(left[0] > 0 ? length : 0);
                left[0] -= length;
                if (record.length > 0 && record.length < length) {
                    throw new EOFException("it ends %d bytes into a record of %d".formatted(record.length, length));
                }
                return record.length == 0 ? null : record;
            });
        }
    }

    private static CharsetDecoder decoder(String charset, TaskScope task) {
        var action = task.environment().settings().get(Keys.REPLACE_MALFORMED_TEXT)
                ? CodingErrorAction.REPLACE
                : CodingErrorAction.REPORT;
        return Charset.forName(charset).newDecoder().onMalformedInput(action).onUnmappableCharacter(action);
    }

    private static String decode(byte[] bytes, int length, CharsetDecoder decoder, long offset)
            throws CharacterCodingException {
        var text = new String(bytes, 0, length, decoder.charset());
        // The quick way leaves this mark wherever the careful way might object.
        if (text.indexOf('\uFFFD') >= 0) {
            var in = ByteBuffer.wrap(bytes, 0, length);
            try {
                decoder.decode(in);
            } catch (CharacterCodingException _) {
                throw new CharacterCodingException() {
                    @Override
                    public String getMessage() {
                        return "byte %,d is not %s".formatted(offset + in.position(), decoder.charset());
                    }
                };
            }
        }
        return text;
    }

    private static String withoutMark(String text) {
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    private static <T> InputForm.Records<T> only(T record) {
        var rest = new ArrayDeque<>(List.of(record));
        return FileForms.<T>until(rest::clear, rest::poll);
    }

    /** The records up to the first null. */
    private static <T> InputForm.Records<T> until(Closeable resource, Callable<@Nullable T> next) {
        return new InputForm.Records<>() {
            private @Nullable T current;

            @Override
            public boolean advance() throws Exception {
                current = next.call();
                return current != null;
            }

            @Override
            public T current() {
                return requireNonNull(current);
            }

            @Override
            public void close() throws IOException {
                resource.close();
            }
        };
    }
}
