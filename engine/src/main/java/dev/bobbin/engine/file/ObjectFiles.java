package dev.bobbin.engine.file;

import dev.bobbin.Pair;
import dev.bobbin.TaskContext;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.shared.Surroundings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.SequenceFileInputFormat;
import org.apache.hadoop.mapred.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Sequence files with no keys, whose values are arrays of records in plain Java serialization. Users keep these. */
public final class ObjectFiles {
    private static final int RECORDS_PER_ARRAY = 64;

    public static final Map<String, String> OUTPUT_SETTINGS = Map.of(
            "mapred.output.format.class",
            SequenceFileOutputFormat.class.getName(),
            MRJobConfig.OUTPUT_KEY_CLASS,
            NullWritable.class.getName(),
            MRJobConfig.OUTPUT_VALUE_CLASS,
            BytesWritable.class.getName());

    private ObjectFiles() {}

    public static InputForm<Pair<Object, Object>> arraysIn(String paths) {
        return new FormatForms.OldApi<>(SequenceFileInputFormat.class, paths);
    }

    public static <T extends @Nullable Object> Iterator<Pair<Object, Object>> encode(Iterator<T> records) {
        return Stream.generate(() -> nextArray(records))
                .takeWhile(array -> array.length > 0)
                .map(ObjectFiles::encode)
                .iterator();
    }

    @SuppressWarnings("unchecked") // The program named the type.
    public static <T extends @Nullable Object> List<T> decode(Pair<Object, Object> stored) throws IOException {
        var task = Surroundings.current();
        try {
            var array = Closures.read(
                    ((BytesWritable) stored.value()).copyBytes(),
                    task.environment().loader());
            // Other writers use arrays of primitives too.
            return (List<T>) IntStream.range(0, Array.getLength(array))
                    .<@Nullable Object>mapToObj(i -> Array.get(array, i))
                    .toList();
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            throw new IOException(
                    "Cannot read the objects in "
                            + TaskContext.current().inputFile().orElse("a file") + ": " + e,
                    e);
        }
    }

    private static @Nullable Object[] nextArray(Iterator<? extends @Nullable Object> records) {
        var array = new ArrayList<@Nullable Object>();
        while (array.size() < RECORDS_PER_ARRAY && records.hasNext()) {
            array.add(records.next());
        }
        return array.toArray();
    }

    private static Pair<Object, Object> encode(@Nullable Object[] array) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(array);
        } catch (NotSerializableException e) {
            throw new TaskAbort(
                    e.getMessage() + " is not Serializable, which the records of an object file must be.", null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Pair.of(NullWritable.get(), new BytesWritable(bytes.toByteArray()));
    }
}
