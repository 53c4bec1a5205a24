package dev.bobbin.engine.operator;

import dev.bobbin.Pair;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.FlowIterator;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.engine.sort.GroupBuilder;
import dev.bobbin.function.BiMapper;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Operators that read several partitions. */
public final class Mixers {
    private Mixers() {}

    /** The linked partitions, one after another. */
    public record Concatenate<T extends @Nullable Object>() implements Operator<T> {
        @Override
        public Flow<T> open(Part part) throws Exception {
            var links = part.links();
            if (links.size() == 1) {
                return links.getFirst().<T>open();
            }
            var rest = links.iterator();
            return new Flow<>() {
                private Flow<T> current = _ -> false;

                @Override
                public boolean step(Sink<? super T> sink) throws Exception {
                    return current.step(sink) || advance();
                }

                @Override
                public void drain(Sink<? super T> sink) throws Exception {
                    do {
                        current.drain(sink);
                    } while (advance());
                }

                private boolean advance() throws Exception {
                    // The last one's memory is free before the next takes any.
                    current = _ -> false;
                    if (!rest.hasNext()) {
                        return false;
                    }
                    current = rest.next().<T>open();
                    return true;
                }
            };
        }

        @Override
        public Appetite appetite() {
            return Appetite.TAKES_TURNS;
        }
    }

    public record Zip<T extends @Nullable Object, U extends @Nullable Object, R extends @Nullable Object>(
            BiMapper<Iterator<T>, Iterator<U>, ? extends Iterator<? extends R>> function) implements Operator<R> {
        @Override
        public Flow<R> open(Part part) throws Exception {
            Iterator<? extends R> results =
                    function.apply(new FlowIterator<T>(part.<T>input(0)), new FlowIterator<U>(part.<U>input(1)));
            return sink -> Steps.<R>pushNext(results, sink, part.task());
        }
    }

    /** Every pair from two linked partitions. The second is computed once, and read back for each record of the first. */
    public record Cartesian<T extends @Nullable Object, U extends @Nullable Object>() implements Operator<Pair<T, U>> {
        @Override
        public Flow<Pair<T, U>> open(Part part) throws Exception {
            var links = part.links();
            var builder = new GroupBuilder(part, part.budgetBytes() / 8);
            links.getLast().<U>open().drain(builder::add);
            Iterable<U> seconds = Joins.<U>quickToRepeat(builder.<U>finish());
            return new Steps.Expand<T, Pair<T, U>>(record -> {
                        var first = Zero.<T>of(record);
                        return Lazily.<U, Pair<T, U>>map(seconds, second -> new Pair<T, U>(first.fresh(), second));
                    })
                    .apply(links.getFirst().<T>open(), part);
        }
    }
}
