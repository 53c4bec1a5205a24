package dev.bobbin.driver.dataset;

import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.operator.Lazily;
import dev.bobbin.engine.operator.Steps;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.function.DoubleMapper;
import dev.bobbin.function.Mapper;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Random choices of records. Each partition has a generator of its own, so a rerun chooses the same. */
final class Sampling {
    /** Beyond this mean, the chance of drawing zero is too small for a double to work with. */
    private static final double LARGEST_MEAN = 500;

    private Sampling() {}

    /** Makes a step for each partition, from that partition's generator. */
    static <T extends @Nullable Object, R extends @Nullable Object> Step<T, R> seeded(
            long seed, Mapper<RandomGenerator, Step<T, R>> maker) {
        return new Steps.PerPartition<T, R>(
                partition -> maker.apply(new SplittableRandom(Contents.mix(Contents.mix(seed) + partition))));
    }

    /** Repeats each record a random number of times, with the mean that the function gives. */
    static <T extends @Nullable Object> Step<T, T> byChance(
            boolean withReplacement, DoubleMapper<T> fraction, long seed) {
        return Sampling.<T, T>seeded(
                seed,
                random -> withReplacement
                        ? new Steps.Expand<T, T>(
                                record -> Zero.<T>copies(record, poisson(fraction.apply(record), random)))
                        : new Steps.Filter<T>(record -> random.nextDouble() < fraction.apply(record)));
    }

    /** Keeps the records whose draw, from 0 to 1, falls within a range. */
    static <T extends @Nullable Object> Step<T, T> slice(double from, double to, long seed) {
        return Sampling.<T, T>seeded(
                seed,
                random -> new Steps.Filter<T>(_ -> {
                    double draw = random.nextDouble();
                    return from <= draw && draw < to;
                }));
    }

    /** Chooses exactly that share of the values, rounded up, in one pass. */
    static <V extends @Nullable Object> Iterable<V> exactly(
            Group<V> values, double fraction, boolean withReplacement, RandomGenerator random) {
        // In decimal, since 0.1 of 30 is 3, and not a little more.
        long wanted = BigDecimal.valueOf(fraction)
                .multiply(BigDecimal.valueOf(values.count()))
                .setScale(0, RoundingMode.CEILING)
                .longValueExact();
        var left = new Object() {
            long values;
            long draws = wanted;
        };
        left.values = values.count();
        return Lazily.<V, V>flatMap(values, value -> {
            long copies = withReplacement
                    ? binomial(left.draws, 1.0 / left.values, random)
                    : random.nextLong(left.values) < left.draws ? 1 : 0;
            left.values--;
            left.draws -= copies;
            return Zero.<V>copies(value, Math.toIntExact(copies));
        });
    }

    static void requireFraction(double fraction, boolean withReplacement) {
        if (!(fraction >= 0 && fraction <= (withReplacement ? Integer.MAX_VALUE : 1))) {
            throw new IllegalArgumentException(
                    "A fraction must be from 0 to 1, or above that only with replacement, but is " + fraction);
        }
    }

    private static int poisson(double mean, RandomGenerator random) {
        int count = 0;
        for (double rest = mean; rest > 0; rest -= LARGEST_MEAN) {
            double floor = Math.exp(-Math.min(rest, LARGEST_MEAN));
            for (double product = random.nextDouble(); product > floor; product *= random.nextDouble()) {
                count++;
            }
        }
        return count;
    }

    /** Jumps from one success to the next. */
    private static long binomial(long trials, double chance, RandomGenerator random) {
        if (chance == 1) {
            return trials;
        }
        long successes = -1;
        for (double used = 0; used <= trials; successes++) {
            used += Math.floor(random.nextExponential() / -Math.log1p(-chance)) + 1;
        }
        return successes;
    }
}
