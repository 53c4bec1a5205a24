package dev.bobbin.engine.plan;

import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.FlowIterator;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.function.Condition;
import dev.bobbin.function.Mapper;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An operator within a stage. It wraps the sink that it is given, so a whole stage runs as one loop. */
public interface Step<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    Flow<R> apply(Flow<T> input, TaskScope task) throws Exception;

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

    private static <R extends @Nullable Object> boolean pushNext(
            Iterator<? extends R> records, Sink<? super R> sink, TaskScope task) throws Exception {
        task.checkAlive();
        if (!records.hasNext()) {
            return false;
        }
        sink.accept(records.next());
        return true;
    }

    record Transform<T extends @Nullable Object, R extends @Nullable Object>(Mapper<? super T, ? extends R> function)
            implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, TaskScope task) {
            return Step.<T, R>fused(input, sink -> record -> sink.accept(function.apply(record)));
        }
    }

    record Filter<T extends @Nullable Object>(Condition<? super T> condition) implements Step<T, T> {
        @Override
        public Flow<T> apply(Flow<T> input, TaskScope task) {
            return Step.<T, T>fused(input, sink -> record -> {
                if (condition.test(record)) {
                    sink.accept(record);
                }
            });
        }
    }

    record Expand<T extends @Nullable Object, R extends @Nullable Object>(
            Mapper<? super T, ? extends Iterable<? extends R>> function) implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, TaskScope task) {
            return new Flow<>() {
                // One record may expand to more than memory holds, so a reader that pulls gets it piece by piece.
                private Iterator<? extends R> unfinished = Collections.emptyIterator();

                @Override
                public boolean step(Sink<? super R> sink) throws Exception {
                    return Step.<R>pushNext(unfinished, sink, task)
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

    record WholePartition<T extends @Nullable Object, R extends @Nullable Object>(
            Mapper<Iterator<T>, ? extends Iterator<? extends R>> function) implements Step<T, R> {
        @Override
        public Flow<R> apply(Flow<T> input, TaskScope task) throws Exception {
            Iterator<? extends R> results = function.apply(new FlowIterator<>(input));
            return sink -> Step.<R>pushNext(results, sink, task);
        }
    }
}
