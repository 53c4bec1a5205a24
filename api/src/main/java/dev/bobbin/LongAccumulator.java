package dev.bobbin;

/** An accumulator that sums whole numbers. */
public interface LongAccumulator extends Accumulator<Long, Long> {
    /** Adds to the sum. */
    void add(long value);

    @Override
    default void add(Long value) {
        add(value.longValue());
    }

    /** Returns how many numbers were added. */
    long count();

    /** Returns the mean of the numbers added, or NaN if there were none. */
    default double avg() {
        return (double) value() / count();
    }
}
