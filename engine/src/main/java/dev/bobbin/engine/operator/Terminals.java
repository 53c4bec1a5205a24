package dev.bobbin.engine.operator;

import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Terminal;
import org.jspecify.annotations.Nullable;

/** The ends of stages that give the driver a result. */
public final class Terminals {
    private Terminals() {}

    /** Gives one Long. */
    public record Count<T extends @Nullable Object>() implements Terminal<T> {
        @Override
        public byte[] consume(Flow<T> records, Part part) throws Exception {
            long[] count = {0};
            var chunks = PackedFlow.chunksOf(records);
            if (chunks == null) {
                records.drain(_ -> count[0]++);
                return part.codecs().packOne(count[0]);
            }
            for (var chunk = chunks.next(false); chunk != null; chunk = chunks.next(false)) {
                part.task().checkAlive();
                for (var values = chunk.reader(); values.hasNext(); values.skip()) {
                    count[0]++;
                }
            }
            return part.codecs().packOne(count[0]);
        }
    }

    /** Gives every record. */
    public record Collect<T extends @Nullable Object>() implements Terminal<T> {
        @Override
        public byte[] consume(Flow<T> records, Part part) throws Exception {
            var out = new ByteWriter(32);
            var writer = part.codecs().writer();
            long limit = part.task().maxResultBytes();
            records.drain(record -> {
                writer.write(out, record);
                if (out.size() > limit) {
                    throw TaskAbort.resultTooLarge("Its result", out.size(), limit);
                }
            });
            writer.seal(out);
            return out.toByteArray();
        }
    }
}
