package dev.bobbin.engine.aggregate;

import dev.bobbin.Pair;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Step;
import org.jspecify.annotations.Nullable;

/** The one aggregation: combines the values of each key within a partition. */
public record Aggregate<K extends @Nullable Object, V extends @Nullable Object, C extends @Nullable Object>(
        Combiner<V, C> combiner) implements Step<Pair<K, V>, Pair<K, C>> {
    @Override
    public Flow<Pair<K, C>> apply(Flow<Pair<K, V>> input, Part part) throws Exception {
        return new Aggregation<K, V, C>(combiner, input, part, 0);
    }

    @Override
    public Appetite appetite() {
        return Appetite.GATHERS;
    }
}
