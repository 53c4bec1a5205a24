package dev.bobbin.engine.plan;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.aggregate.MapSideCombiner;
import dev.bobbin.engine.codec.KeySamples;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.shuffle.PartitionedWriter;
import dev.bobbin.function.Reducer;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a stage's records end up. Its result, for the driver, is packed values. */
public interface Terminal<T extends @Nullable Object> extends Serializable {
    byte[] consume(Flow<T> records, TaskScope task) throws Exception;

    /** Gives one Long. */
    record Count<T extends @Nullable Object>() implements Terminal<T> {
        @Override
        public byte[] consume(Flow<T> records, TaskScope task) throws Exception {
            long[] count = {0};
            records.drain(_ -> count[0]++);
            return task.environment().codecs().pack(List.of(count[0]));
        }
    }

    /** Gives every record. */
    record Collect<T extends @Nullable Object>() implements Terminal<T> {
        @Override
        public byte[] consume(Flow<T> records, TaskScope task) throws Exception {
            var out = new ByteWriter(32);
            var writer = task.environment().codecs().writer(out);
            records.drain(record -> {
                writer.write(record);
                if (out.size() > task.maxResultBytes()) {
                    throw TaskAbort.resultTooLarge("Its result", out.size(), task.maxResultBytes());
                }
            });
            return out.toByteArray();
        }
    }

    /** Gives what a summary keeps of the records. The driver puts the tasks' results through another. */
    record Summarize<T extends @Nullable Object>(Summary<T> summary) implements Terminal<T> {
        @Override
        public byte[] consume(Flow<T> records, TaskScope task) throws Exception {
            var kept = summary.start();
            records.drain(kept);
            return task.environment().codecs().pack(kept.result());
        }
    }

    /** Gives {@link KeySamples}. */
    record WriteShuffle<K extends @Nullable Object, V extends @Nullable Object>(int partitions, Reducer<V> reducer)
            implements Terminal<Pair<K, V>> {
        @Override
        public byte[] consume(Flow<Pair<K, V>> records, TaskScope task) throws Exception {
            var codecs = task.environment().codecs();
            var samples = new KeySamples();
            var out = task.own(new PartitionedWriter(partitions, codecs, task.scratch(), task.budgetBytes()));
            var combiner = new MapSideCombiner<K, V>(reducer, out, samples, codecs, task.budgetBytes());
            records.drain(pair -> combiner.add(pair.key(), pair.value()));
            combiner.flush();
            task.publishShuffle(out);
            return samples.pack(codecs);
        }
    }
}
