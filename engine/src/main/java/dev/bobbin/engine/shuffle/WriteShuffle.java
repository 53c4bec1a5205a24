package dev.bobbin.engine.shuffle;

import dev.bobbin.Pair;
import dev.bobbin.Partitioner;
import dev.bobbin.engine.aggregate.Combiner;
import dev.bobbin.engine.aggregate.MapSideCombiner;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.PairSink;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Terminal;
import org.jspecify.annotations.Nullable;

/**
 * Sends each pair to its key's partition, and gives {@link KeySamples}. With a combiner, the values that are sent are
 * combined ones.
 */
public record WriteShuffle<K extends @Nullable Object, V extends @Nullable Object, C extends @Nullable Object>(
        Partitioner partitioner, boolean matched, @Nullable Combiner<V, C> combiner) implements Terminal<Pair<K, V>> {
    @Override
    public byte[] consume(Flow<Pair<K, V>> records, Part part) throws Exception {
        var task = part.task();
        var samples = new KeySamples(partitioner, matched, part.codecs());
        long budget = part.budgetBytes();
        task.writeShuffle(partitioner.numPartitions(), combiner == null ? budget : budget / 3, out -> {
            PairSink<@Nullable Object, @Nullable Object> sink = (key, value) -> {
                int partition = Placement.of(key, partitioner);
                samples.offer(key, partition);
                out.writePair(partition, key, value);
            };
            if (combiner == null) {
                PackedFlow.<K, V>drainPairs(records, sink::accept, task);
                return;
            }
            var combining = new MapSideCombiner<K, V, C>(combiner, sink, part.codecs(), budget - budget / 3);
            PackedFlow.<K, V>drainPairs(records, combining, task);
            combining.flush();
        });
        return samples.pack();
    }
}
