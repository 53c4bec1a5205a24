package dev.bobbin;

import dev.bobbin.function.Condition;
import dev.bobbin.spi.DriverProvider;
import java.util.Comparator;

/** A dataset of numbers, with their statistics. Each of those runs a job, so call {@link #stats} once for several. */
public interface DoubleRdd extends Rdd<Double> {
    /** Returns the same dataset, with the operators for numbers. */
    static DoubleRdd from(Rdd<Double> dataset) {
        return DriverProvider.get().doubles(dataset);
    }

    /** Computes the count, sum, mean, spread and extremes in one pass. */
    Statistics stats();

    /** Returns the sum, which is 0 if there are no numbers. */
    default double sum() {
        return stats().sum();
    }

    /** Returns the mean, or NaN if there are no numbers. */
    default double mean() {
        return stats().mean();
    }

    /** Returns the variance of the numbers as a whole population, or NaN if there are none. */
    default double variance() {
        return stats().variance();
    }

    /** Returns the square root of {@link #variance}. */
    default double stdev() {
        return stats().stdev();
    }

    /** Returns {@link #variance}. */
    default double popVariance() {
        return stats().variance();
    }

    /** Returns {@link #stdev}. */
    default double popStdev() {
        return stats().stdev();
    }

    /** Returns {@link Statistics#sampleVariance}. */
    default double sampleVariance() {
        return stats().sampleVariance();
    }

    /** Returns the square root of {@link #sampleVariance}. */
    default double sampleStdev() {
        return stats().sampleStdev();
    }

    /**
     * Returns the least number, in the order of {@link Double#compare}.
     *
     * @throws UnsupportedOperationException if there are none
     */
    default double min() {
        return min(Comparator.naturalOrder());
    }

    /**
     * Returns the greatest number, in the order of {@link Double#compare}.
     *
     * @throws UnsupportedOperationException if there are none
     */
    default double max() {
        return max(Comparator.naturalOrder());
    }

    /**
     * Counts the numbers in buckets of equal width between the least and the greatest, or in one if all are equal.
     *
     * @return the buckets' bounds and their counts, as for {@link #histogram(double[])}
     * @throws UnsupportedOperationException if there are no numbers, or one is NaN or infinite
     */
    Pair<double[], long[]> histogram(int buckets);

    /**
     * Counts the numbers between each bound and the next. A bucket includes its lower bound, and the last one its upper bound
     * too. Numbers outside all buckets are not counted, and neither is NaN.
     *
     * @param bounds at least two, in ascending order
     */
    long[] histogram(double[] bounds);

    @Override
    DoubleRdd filter(Condition<? super Double> condition);

    @Override
    DoubleRdd union(Rdd<Double> other);

    @Override
    DoubleRdd coalesce(int partitions);

    @Override
    DoubleRdd coalesce(int partitions, boolean shuffle);

    @Override
    DoubleRdd repartition(int partitions);

    @Override
    DoubleRdd distinct();

    @Override
    DoubleRdd distinct(int partitions);

    @Override
    DoubleRdd intersection(Rdd<Double> other);

    @Override
    DoubleRdd subtract(Rdd<Double> other);

    @Override
    DoubleRdd subtract(Rdd<Double> other, int partitions);

    @Override
    DoubleRdd subtract(Rdd<Double> other, Partitioner partitioner);

    @Override
    DoubleRdd sample(boolean withReplacement, double fraction);

    @Override
    DoubleRdd sample(boolean withReplacement, double fraction, long seed);

    @Override
    DoubleRdd cache();

    @Override
    DoubleRdd persist(StorageLevel level);

    @Override
    DoubleRdd unpersist();

    @Override
    DoubleRdd setName(String name);
}
