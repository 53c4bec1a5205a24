package dev.bobbin.engine.plan;

import dev.bobbin.Pair;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.ValueReader;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.PairSink;
import dev.bobbin.engine.flow.Sink;
import org.jspecify.annotations.Nullable;

/** Records that are still packed. A consumer that knows this can take their bytes, or their keys and values, as they are. */
public final class PackedFlow<T extends @Nullable Object> implements Flow<T> {
    private final Chunks stored;
    private final Chunks chunks;
    private final TaskScope task;
    private @Nullable ValueReader values;

    public PackedFlow(Chunks chunks, TaskScope task) {
        this.stored = chunks;
        this.chunks = new Arrivals(chunks, task);
        this.task = task;
    }

    /** Returns the chunks of a flow that has not been read from, if it has any. */
    public static @Nullable Chunks chunksOf(Flow<?> flow) {
        return flow instanceof PackedFlow<?> packed && packed.values == null ? packed.chunks : null;
    }

    /** Writes the records to the first partition of blocks that outlive the task. */
    public static <T extends @Nullable Object> void store(Flow<T> flow, BlockWriter out) throws Exception {
        if (flow instanceof PackedFlow<T> packed && packed.values == null) {
            out.copyAll(packed.stored);
        } else {
            flow.drain(record -> out.write(0, record));
        }
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> void drainPairs(
            Flow<Pair<K, V>> flow, PairSink<K, V> sink, TaskScope task) throws Exception {
        var chunks = chunksOf(flow);
        if (chunks == null) {
            flow.drain(pair -> sink.accept(pair.key(), pair.value()));
            return;
        }
        for (var chunk = chunks.next(false); chunk != null; chunk = chunks.next(false)) {
            task.checkAlive();
            drainPairs(chunk.reader(), sink);
        }
    }

    @Override
    public boolean step(Sink<? super T> sink) throws Exception {
        task.checkAlive();
        while (values == null || !values.hasNext()) {
            var chunk = chunks.next(false);
            if (chunk == null) {
                return false;
            }
            values = chunk.reader();
        }
        sink.accept(values.<T>next());
        return true;
    }

    private static <K extends @Nullable Object, V extends @Nullable Object> void drainPairs(
            ValueReader pairs, PairSink<K, V> sink) throws Exception {
        while (pairs.hasNext()) {
            pairs.enterPair();
            sink.accept(pairs.<K>next(), pairs.<V>next());
        }
    }
}
