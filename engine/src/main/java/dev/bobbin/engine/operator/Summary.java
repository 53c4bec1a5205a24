package dev.bobbin.engine.operator;

import dev.bobbin.engine.flow.Sink;
import dev.bobbin.function.Reducer;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces records to a few of the same type, in a way that can be applied again to its own results. */
public interface Summary<T extends @Nullable Object> extends Serializable {
    /** A summary under way. */
    interface Kept<T extends @Nullable Object> extends Sink<T> {
        List<T> result();
    }

    Kept<T> start();

    /** Keeps one record, or none if there were none. */
    record Reduction<T extends @Nullable Object>(Reducer<T> reducer) implements Summary<T> {
        @Override
        public Kept<T> start() {
            var kept = new ArrayList<T>(1);
            return new Kept<>() {
                @Override
                public void accept(T record) throws Exception {
                    if (kept.isEmpty()) {
                        kept.add(record);
                    } else {
                        kept.set(0, reducer.apply(kept.getFirst(), record));
                    }
                }

                @Override
                public List<T> result() {
                    return kept;
                }
            };
        }
    }

    /** Keeps the {@code count} least records, sorted stably. */
    record Least<T extends @Nullable Object>(int count, Comparator<? super T> order) implements Summary<T> {
        @Override
        public Kept<T> start() {
            var kept = new ArrayList<T>();
            return new Kept<>() {
                // Whether the first `count` are sorted, so that the last of them is the one to beat.
                private boolean pruned;

                @Override
                public void accept(T record) {
                    if (pruned && order.compare(record, kept.get(count - 1)) >= 0) {
                        return;
                    }
                    kept.add(record);
                    if (kept.size() >= 2L * count) {
                        prune();
                        pruned = true;
                    }
                }

                @Override
                public List<T> result() {
                    prune();
                    return kept;
                }

                private void prune() {
                    kept.sort(order);
                    kept.subList(Math.min(count, kept.size()), kept.size()).clear();
                }
            };
        }
    }
}
