package dev.bobbin.driver.dataset;

import dev.bobbin.DoubleRdd;
import dev.bobbin.Pair;
import dev.bobbin.Statistics;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.operator.Steps;
import dev.bobbin.engine.shared.Zero;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A {@link DoubleRdd}. */
final class DoubleDataset extends Dataset<Double, DoubleRdd> implements DoubleRdd {
    // The running statistics are an array, which is the quickest thing to change and to pack.
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int MEAN = 2;
    private static final int SQUARES = 3;
    private static final int MIN = 4;
    private static final int MAX = 5;

    DoubleDataset(Context context, Node node) {
        super(context, node);
    }

    @Override
    DoubleRdd like(Node other) {
        return new DoubleDataset(context, other);
    }

    @Override
    public Statistics stats() {
        double[] all = aggregate(
                new double[] {0, 0, 0, 0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY},
                (running, number) -> combine(running, new double[] {1, number, number, 0, number, number}),
                DoubleDataset::combine);
        if (all[COUNT] == 0) {
            return new Statistics(0, 0, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
        }
        // The running mean survives a sum that overflows, but not an infinite number.
        double mean = Double.isInfinite(all[SUM]) && Double.isFinite(all[MEAN]) ? all[MEAN] : all[SUM] / all[COUNT];
        return new Statistics(
                (long) all[COUNT],
                all[SUM],
                mean,
                Double.isFinite(mean) ? all[SQUARES] : Double.NaN,
                all[MIN],
                all[MAX]);
    }

    @Override
    public Pair<double[], long[]> histogram(int buckets) {
        if (buckets < 1) {
            throw new IllegalArgumentException("A histogram needs at least 1 bucket, but has " + buckets);
        }
        double[] range = this.<double[]>survey(new Steps.Fold<Double, double[]>(
                        Zero.of(new double[] {Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY}, context.codecs()),
                        (extremes, number) -> widen(extremes, number, number)))
                .stream()
                .reduce((extremes, others) -> widen(extremes, others[0], others[1]))
                .filter(extremes -> Double.isFinite(extremes[0]) && Double.isFinite(extremes[1]))
                .orElseThrow(
                        () -> new UnsupportedOperationException(
                                "Buckets of equal width need at least one number, and none that is NaN or infinite. Give the bounds."));
        var bounds = new double[range[0] == range[1] ? 2 : buckets + 1];
        Arrays.setAll(
                bounds,
                i -> i == bounds.length - 1
                        ? range[1]
                        : Math.min(range[1], range[0] + (range[1] / buckets - range[0] / buckets) * i));
        return Pair.of(bounds, histogram(bounds));
    }

    @Override
    public long[] histogram(double[] bounds) {
        if (bounds.length < 2 || !IntStream.range(1, bounds.length).allMatch(i -> bounds[i - 1] <= bounds[i])) {
            throw new IllegalArgumentException(
                    "A histogram needs at least two bounds, in ascending order, but has " + Arrays.toString(bounds));
        }
        return aggregate(
                new long[bounds.length - 1], (counts, number) -> count(counts, number, bounds), (counts, others) -> {
                    Arrays.setAll(counts, i -> counts[i] + others[i]);
                    return counts;
                });
    }

    /** Merges by deviations from the mean, which sums of squares would lose to rounding. */
    private static double[] combine(double[] into, double[] other) {
        if (other[COUNT] > 0) {
            double count = into[COUNT] + other[COUNT];
            double gap = other[MEAN] - into[MEAN];
            double share = other[COUNT] / count;
            into[SQUARES] += other[SQUARES] + gap * into[COUNT] * gap * share;
            into[MEAN] += gap * share;
            into[COUNT] = count;
            into[SUM] += other[SUM];
            into[MIN] = Math.min(into[MIN], other[MIN]);
            into[MAX] = Math.max(into[MAX], other[MAX]);
        }
        return into;
    }

    private static double[] widen(double[] extremes, double least, double greatest) {
        extremes[0] = Math.min(extremes[0], least);
        extremes[1] = Math.max(extremes[1], greatest);
        return extremes;
    }

    private static long[] count(long[] counts, double number, double[] bounds) {
        if (number >= bounds[0] && number <= bounds[counts.length]) {
            int low = 0;
            for (int high = counts.length - 1; low < high; ) {
                int middle = (low + high + 1) >>> 1;
                low = number >= bounds[middle] ? middle : low;
                high = number >= bounds[middle] ? high : middle - 1;
            }
            counts[low]++;
        }
        return counts;
    }
}
