package dev.bobbin.benchmarks.workload;

import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;

/** The workloads that move data, on any engine. Each returns a checksum of all its output. */
public interface DataJobs {
    int REDUCERS = 8;
    int ROUNDS = 10;

    /** The sum of {@link #digest} over the counts of all words. */
    long countWords(String path);

    /** Sums {@link #amountOf} by the remainder over {@code keys}, into as many partitions as the input has. */
    long aggregate(Rows rows, long keys);

    /** Sorts the numbers, each with its {@link Rows#payload}. */
    long sort(Rows rows);

    long pageRank(Rows edges, long vertices);

    /** Joins orders with their customers, by name. */
    long join(Rows orders, long customers);

    /** Groups by {@link #skewedKey}, and reads every group. */
    long group(Rows rows, long keys);

    /** The parameter is a file for {@code wordcount}, and otherwise the scale and the seed. */
    default long run(String workload, String parameter) {
        if (workload.equals("wordcount")) {
            return countWords(parameter);
        }
        var numbers = parameter.split(",", -1);
        LongUnaryOperator scaled = count -> Math.max(1, Math.round(count * Double.parseDouble(numbers[0])));
        BiFunction<Long, Integer, Rows> rows =
                (count, partitions) -> new Rows(scaled.applyAsLong(count), partitions, Long.parseLong(numbers[1]));
        return switch (workload) {
            case "aggregate" -> aggregate(rows.apply(20_000_000L, REDUCERS), scaled.applyAsLong(5_000_000));
            case "wide" -> aggregate(rows.apply(2_000_000L, 1000), Long.MAX_VALUE);
            case "sort" -> sort(rows.apply(10_000_000L, REDUCERS));
            case "sort-large" -> sort(rows.apply(20_000_000L, 2));
            case "pagerank" -> pageRank(rows.apply(3_000_000L, REDUCERS), scaled.applyAsLong(300_000));
            case "join" -> join(rows.apply(5_000_000L, REDUCERS), scaled.applyAsLong(500_000));
            case "skew" -> group(rows.apply(20_000_000L, REDUCERS), scaled.applyAsLong(1_000_000));
            default -> throw new IllegalArgumentException("There is no workload " + workload);
        };
    }

    static long amountOf(long random) {
        return random >>> 54;
    }

    static long skewedKey(long random, long keys) {
        return random < 0 ? -1 : random % keys;
    }

    static String customerName(long number) {
        return "customer-" + number + "@example.com";
    }

    static long digest(long key, long value) {
        return Rows.scramble(key ^ (value << 32));
    }

    static long digestGroup(long key, Iterable<Long> values) {
        long sum = 0;
        for (long value : values) {
            sum += digest(key, value);
        }
        return Rows.scramble(sum);
    }

    /** A checksum of digests in their order, from which that of several runs in a row can be had. */
    static long[] inOrder(Iterator<Long> digests) {
        long[] run = {0, 1};
        while (digests.hasNext()) {
            run[0] = run[0] * Rows.FIRST_FACTOR + digests.next();
            run[1] *= Rows.FIRST_FACTOR;
        }
        return run;
    }

    static long joinRuns(List<long[]> runs) {
        long checksum = 0;
        for (long[] run : runs) {
            checksum = checksum * run[1] + run[0];
        }
        return checksum;
    }
}
