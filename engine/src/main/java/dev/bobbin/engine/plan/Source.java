package dev.bobbin.engine.plan;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.engine.aggregate.Aggregation;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.function.Reducer;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where a stage's records come from. */
public interface Source<T extends @Nullable Object> extends Serializable {
    Flow<T> open(TaskScope task) throws Exception;

    /** Values that the driver packed into the split. */
    record Packed<T extends @Nullable Object>() implements Source<T> {
        @Override
        public Flow<T> open(TaskScope task) {
            var values = task.environment().codecs().reader(new ByteReader(task.split()));
            return sink -> {
                task.checkAlive();
                if (!values.hasNext()) {
                    return false;
                }
                sink.accept(values.<T>next());
                return true;
            };
        }
    }

    /** The pairs of a shuffle, with the values of each key combined. */
    record Reduced<K extends @Nullable Object, V extends @Nullable Object>(int mapStage, Reducer<V> reducer)
            implements Source<Pair<K, V>> {
        @Override
        public Flow<Pair<K, V>> open(TaskScope task) throws Exception {
            var aggregation = task.own(
                    new Aggregation<K, V>(reducer, task.environment().codecs(), task.scratch(), task.budgetBytes()));
            task.<K, V>readShuffle(mapStage, aggregation::add);
            return sink -> {
                task.checkAlive();
                return aggregation.step(sink);
            };
        }
    }
}
