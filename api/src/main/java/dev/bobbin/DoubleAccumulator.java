package dev.bobbin;

/** An accumulator that sums floating-point numbers, in the order in which tasks finish. */
public interface DoubleAccumulator extends Accumulator<Double, Double> {
    /** Adds to the sum. */
    void add(double value);

    @Override
    default void add(Double value) {
        add(value.doubleValue());
    }

    /** Returns how many numbers were added. */
    long count();

    /** Returns the mean of the numbers added, or NaN if there were none. */
    default double avg() {
        return value() / count();
    }
}
