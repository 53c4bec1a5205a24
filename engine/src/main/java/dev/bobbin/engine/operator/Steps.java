package dev.bobbin.engine.operator;

import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.FlowIterator;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.plan.TaskScope;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.function.BiMapper;
import dev.bobbin.function.Condition;
import dev.bobbin.function.Mapper;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Operators that work through one input, record by record. */
public final class Steps {
    private Steps() {}

    /** A step that turns each record into at most one, and so needs no state. */
    private static <T extends @Nullable Object, R extends @Nullable Object> Flow<R> fused(
            Flow<T> input, Function<Sink<? super R>, Sink<T>> wrap) {
        return new Flow<>() {
            @Override
            public boolean step(Sink<? super R> sink) throws Exception {
                return input.step(wrap.apply(sink));
            }

            @Override
            public void drain(Sink<? super R> sink) throws Exception {
                input.drain(wrap.apply(sink));
            }
        };
    }

    static <R extends @Nullable Object> boolean pushNext(
            Iterator<? extends R> records, Sink<? super R> sink, TaskScope task) throws Exception {
        task.checkAlive();
        if (!records.hasNext()) {
            return false;
        }
        sink.accept(records.next());
        return true;
    }

    public record Transform<T extends @Nullable Object, R extends @Nullable Object>(
            Mapper<? super T, ? extends R> function) implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, Part part) {
            return Steps.<T, R>fused(input, sink -> record -> sink.accept(function.apply(record)));
        }
    }

    public record Filter<T extends @Nullable Object>(Condition<? super T> condition) implements Step<T, T> {
        @Override
        public Flow<T> apply(Flow<T> input, Part part) {
            return Steps.<T, T>fused(input, sink -> record -> {
                if (condition.test(record)) {
                    sink.accept(record);
                }
            });
        }
    }

    public record Expand<T extends @Nullable Object, R extends @Nullable Object>(
            Mapper<? super T, ? extends Iterable<? extends R>> function) implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, Part part) {
            var task = part.task();
            return new Flow<>() {
                // One record may expand to more than memory holds, so a reader that pulls gets it piece by piece.
                private Iterator<? extends R> unfinished = Collections.emptyIterator();

                @Override
                public boolean step(Sink<? super R> sink) throws Exception {
                    return Steps.<R>pushNext(unfinished, sink, task)
                            || input.step(record ->
                                    unfinished = function.apply(record).iterator());
                }

                @Override
                public void drain(Sink<? super R> sink) throws Exception {
                    while (unfinished.hasNext()) {
                        sink.accept(unfinished.next());
                    }
                    input.drain(record -> {
                        for (R result : function.apply(record)) {
                            task.checkAlive();
                            sink.accept(result);
                        }
                    });
                }
            };
        }
    }

    public record WholePartition<T extends @Nullable Object, R extends @Nullable Object>(
            BiMapper<Integer, Iterator<T>, ? extends Iterator<? extends R>> function) implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, Part part) throws Exception {
            Iterator<? extends R> results = function.apply(part.partition(), new FlowIterator<>(input));
            return sink -> Steps.<R>pushNext(results, sink, part.task());
        }
    }

    /** A step that is made anew for each partition, and so may keep state. */
    public record PerPartition<T extends @Nullable Object, R extends @Nullable Object>(
            Mapper<Integer, Step<T, R>> maker) implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, Part part) throws Exception {
            return maker.apply(part.partition()).apply(input, part);
        }
    }

    /** Computes no more of its input than it gives. */
    public record Limit<T extends @Nullable Object>(int count) implements Step<T, T> {
        @Override
        public Flow<T> apply(Flow<T> input, Part part) {
            int[] given = {0};
            return sink -> given[0] < count
                    && input.step(record -> {
                        given[0]++;
                        sink.accept(record);
                    });
        }
    }

    /** Gives one record: a copy of the zero, with all records added. */
    public record Fold<T extends @Nullable Object, U extends @Nullable Object>(
            Zero<U> zero, BiMapper<U, ? super T, U> add) implements Step<T, U> {
        @Override
        public Flow<U> apply(Flow<T> input, Part part) throws Exception {
            var total = new Object() {
                U value = zero.fresh(part.codecs());
            };
            input.drain(record -> total.value = add.apply(total.value, record));
            var result = Collections.<U>singletonList(total.value).iterator();
            return sink -> Steps.<U>pushNext(result, sink, part.task());
        }
    }

    /** Gives what a summary keeps of the records. */
    public record Summarize<T extends @Nullable Object>(Summary<T> summary) implements Step<T, T> {
        @Override
        public Flow<T> apply(Flow<T> input, Part part) throws Exception {
            var kept = summary.start();
            input.drain(kept);
            var results = kept.result().iterator();
            return sink -> Steps.<T>pushNext(results, sink, part.task());
        }
    }
}
