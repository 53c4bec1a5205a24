package dev.bobbin;

import java.io.Serializable;

/**
 * A summary of some numbers. Of no numbers, the sum is 0 and the others are NaN.
 *
 * @param squaredDeviations the sum of the squares of their distances from the mean
 */
public record Statistics(long count, double sum, double mean, double squaredDeviations, double min, double max)
        implements Serializable {
    /** Returns the variance of the numbers, taken as the whole population. */
    public double variance() {
        return squaredDeviations / count;
    }

    /** Returns the square root of {@link #variance}. */
    public double stdev() {
        return Math.sqrt(variance());
    }

    /** Estimates the variance of a population from the numbers, dividing by one less than their count. */
    public double sampleVariance() {
        return count < 2 ? Double.NaN : squaredDeviations / (count - 1);
    }

    /** Returns the square root of {@link #sampleVariance}. */
    public double sampleStdev() {
        return Math.sqrt(sampleVariance());
    }
}
