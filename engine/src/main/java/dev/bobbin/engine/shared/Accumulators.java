package dev.bobbin.engine.shared;

import dev.bobbin.Accumulator;
import dev.bobbin.DoubleAccumulator;
import dev.bobbin.LongAccumulator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of accumulator, each a view of a {@link Tally}. */
public final class Accumulators {
    private Accumulators() {}

    /** What all have in common. */
    interface View<T extends @Nullable Object, R extends @Nullable Object> extends Accumulator<T, R> {
        Tally<?> tally();

        @Override
        default String name() {
            return tally().name();
        }

        @Override
        default void reset() {
            tally().reset();
        }
    }

    /** The state is the sum and the count. */
    public record Longs(Tally<long[]> tally) implements View<Long, Long>, LongAccumulator {
        public static long[] merge(long[] earlier, long[] later) {
            return new long[] {earlier[0] + later[0], earlier[1] + later[1]};
        }

        @Override
        public void add(long value) {
            tally.change(state -> {
                state[0] += value;
                state[1]++;
                return state;
            });
        }

        @Override
        public Long value() {
            return tally.total()[0];
        }

        @Override
        public long count() {
            return tally.total()[1];
        }
    }

    /** The state is the sum and the count. */
    public record Doubles(Tally<double[]> tally) implements View<Double, Double>, DoubleAccumulator {
        public static double[] merge(double[] earlier, double[] later) {
            return new double[] {earlier[0] + later[0], earlier[1] + later[1]};
        }

        @Override
        public void add(double value) {
            tally.change(state -> {
                state[0] += value;
                state[1]++;
                return state;
            });
        }

        @Override
        public Double value() {
            return tally.total()[0];
        }

        @Override
        public long count() {
            return (long) tally.total()[1];
        }
    }

    public record Listed<T extends @Nullable Object>(Tally<List<T>> tally) implements View<T, List<T>> {
        public static <T extends @Nullable Object> List<T> merge(List<T> earlier, List<T> later) {
            earlier.addAll(later);
            return earlier;
        }

        @Override
        public void add(T value) {
            tally.merge(Collections.<T>singletonList(value));
        }

        @Override
        public List<T> value() {
            return tally.<List<T>>read(list -> new ArrayList<T>(list));
        }
    }

    public record Merged<T extends @Nullable Object>(Tally<T> tally) implements View<T, T> {
        @Override
        public void add(T value) {
            tally.merge(value);
        }

        @Override
        public T value() {
            return tally.total();
        }
    }
}
