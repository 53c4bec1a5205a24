package dev.bobbin.engine.sort;

import dev.bobbin.Pair;
import dev.bobbin.engine.codec.Ordering;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Step;
import org.jspecify.annotations.Nullable;

/** Sorts the pairs of a partition by key, stably. */
public record Sort<K extends @Nullable Object, V extends @Nullable Object>(Ordering<K> ordering)
        implements Step<Pair<K, V>, Pair<K, V>> {
    @Override
    @SuppressWarnings("unchecked") // It is given only keys of its type.
    public Flow<Pair<K, V>> apply(Flow<Pair<K, V>> input, Part part) throws Exception {
        var sorted = Sorter.sort(
                input, new SortOrder.ByKey((Ordering<@Nullable Object>) ordering), part, part.budgetBytes());
        var task = part.task();
        return sink -> {
            task.checkAlive();
            if (!sorted.advance()) {
                return false;
            }
            var pair = sorted.enter();
            sink.accept(new Pair<K, V>(pair.<K>next(), pair.<V>next()));
            return true;
        };
    }

    @Override
    public Appetite appetite() {
        return Appetite.GATHERS;
    }
}
