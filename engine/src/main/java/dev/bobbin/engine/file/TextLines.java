package dev.bobbin.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Source;
import dev.bobbin.engine.plan.TaskScope;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.LineRecordReader;

/** The lines that start within one slice of a text file. */
public record TextLines() implements Source<String> {
    record Slice(String uri, long start, long length) {
        private static final MessageCodec<Slice> CODEC = new MessageCodec<>(Slice.class);

        byte[] toBytes() {
            var out = new ByteWriter(uri.length() + 24);
            CODEC.write(out, this);
            return out.toByteArray();
        }
    }

    @Override
    public Flow<String> open(TaskScope task) throws IOException {
        var slice = Slice.CODEC.read(new ByteReader(task.split()));
        var path = new Path(URI.create(slice.uri()));
        var split = new FileSplit(path, slice.start(), slice.length(), new String[0]);
        var reader = task.own(new LineRecordReader(HadoopSetup.of(task.environment()), split));
        var offset = new LongWritable();
        var line = new Text();
        return sink -> {
            task.checkAlive();
            try {
                if (!reader.next(offset, line)) {
                    return false;
                }
            } catch (IOException e) {
                throw new IOException("Cannot read " + path + ": " + e.getMessage(), e);
            }
            sink.accept(new String(line.getBytes(), 0, line.getLength(), UTF_8));
            return true;
        };
    }
}
