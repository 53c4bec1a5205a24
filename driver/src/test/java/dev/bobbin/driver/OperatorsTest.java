package dev.bobbin.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.TaskContext;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OperatorsTest {
    record Day(DayOfWeek day, int[] parts) {}

    static final class WithoutEquals {
        final int number;

        WithoutEquals(int number) {
            this.number = number;
        }
    }

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]"));

    @Test
    void randomPipelinesAgreeWithStreams() {
        try (var cramped = Bobbin.start(Map.of("bobbin.master", "local[2]", "bobbin.memory.fraction", "0.00001"))) {
            for (long seed = 0; seed < 150; seed++) {
                var random = new SplittableRandom(seed);
                var expected = random.longs(random.nextInt(seed % 10 == 0 ? 20_000 : 200), -5000, 5000)
                        .boxed()
                        .toList();
                var dataset = (seed % 4 == 0 ? cramped : bobbin).<Long>parallelize(expected, random.nextInt(1, 8));
                for (int step = random.nextInt(6); step > 0; step--) {
                    long k = random.nextLong(1, random.nextBoolean() ? 5 : 3000);
                    switch (random.nextInt(5)) {
                        case 0 -> {
                            dataset = dataset.map(n -> n * k + 1);
                            expected = expected.stream().map(n -> n * k + 1).toList();
                        }
                        case 1 -> {
                            dataset = dataset.filter(n -> n % (k + 1) != 0);
                            expected = expected.stream()
                                    .filter(n -> n % (k + 1) != 0)
                                    .toList();
                        }
                        case 2 -> {
                            dataset = dataset.flatMap(n -> Collections.nCopies(Math.floorMod(n, 3), n + k));
                            expected = expected.stream()
                                    .flatMap(n -> Collections.nCopies(Math.floorMod(n, 3), n + k).stream())
                                    .toList();
                        }
                        case 3 -> dataset = dataset.mapPartitions(records -> records);
                        default -> {
                            dataset = dataset.mapToPair(n -> Pair.of("k" + n % k, n))
                                    .reduceByKey(Long::sum, random.nextInt(1, 5))
                                    .map(Pair::value);
                            expected = List.copyOf(expected.stream()
                                    .collect(Collectors.toMap(n -> n % k, n -> n, Long::sum))
                                    .values());
                        }
                    }
                }

                var sorted = expected.stream().sorted().toList();
                assertThat(dataset.collect().stream().sorted().toList())
                        .as("seed %d", seed)
                        .isEqualTo(sorted);
                assertThat(dataset.count()).as("seed %d", seed).isEqualTo(expected.size());
                assertThat(dataset.takeOrdered(5))
                        .as("seed %d", seed)
                        .isEqualTo(sorted.stream().limit(5).toList());
            }
        }
    }

    @Test
    void recordsKeepTheirOrderAndNullsTravel() {
        var values = Arrays.asList("a", null, "c", "d", "e");
        var dataset = bobbin.<String>parallelize(values, 7);

        assertThat(dataset.collect()).isEqualTo(values);
        assertThat(dataset.reduce((left, right) -> left + right)).isEqualTo("anullcde");
    }

    @Test
    void theValuesOfAKeyAreCombinedInOrderEvenWhenTheySpill() {
        try (var cramped = Bobbin.start(Map.of("bobbin.master", "local[2]", "bobbin.memory.fraction", "0.00001"))) {
            var joined = cramped.parallelize(numbers(30_000), 3)
                    .mapToPair(n -> Pair.of(n % 10_000, n / 10_000 + ","))
                    .reduceByKey(String::concat, 2);

            assertThat(joined.map(Pair::value).collect()).hasSize(10_000).containsOnly("0,1,2,");
        }
    }

    @Test
    void keysMatchByContent() {
        var counts = bobbin.parallelize(numbers(7000), 4)
                .mapToPair(n -> Pair.of(new Day(DayOfWeek.of(n % 7 + 1), new int[] {n % 5}), 1))
                .reduceByKey(Integer::sum);

        assertThat(counts.map(Pair::value).collect()).hasSize(35).containsOnly(200);
    }

    @Test
    void keysThatCannotBeMatchedFailTheJobByName() {
        var counts = bobbin.parallelize(numbers(10), 2)
                .mapToPair(n -> Pair.of(List.of(new WithoutEquals(n % 2)), 1))
                .reduceByKey(Integer::sum);

        assertThatThrownBy(counts::count)
                .hasMessageContainingAll("reduceByKey at OperatorsTest.java:", "OperatorsTest$WithoutEquals");
    }

    @Test
    void takeOrderedIsStableAndTakesAnyComparator() {
        var words = bobbin.parallelize(List.of("ccc", "bb", "aa", "d", "ee", "ff"), 3);

        assertThat(words.takeOrdered(3, Comparator.comparingInt(String::length)))
                .containsExactly("d", "bb", "aa");
        assertThat(words.takeOrdered(2, Comparator.reverseOrder())).containsExactly("ff", "ee");
        assertThat(words.takeOrdered(Integer.MAX_VALUE)).hasSize(6);
        assertThat(words.takeOrdered(0)).isEmpty();
    }

    @Test
    void anEmptyDatasetCannotBeReduced() {
        assertThatThrownBy(() -> bobbin.<Long>parallelize(List.of(), 2).reduce(Long::sum))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void aPartitionFunctionPullsNoMoreThanItReads() {
        var first = bobbin.parallelize(List.of(1), 1)
                .<Integer>flatMap(_ -> () -> Stream.iterate(0, n -> n + 1).iterator())
                .mapPartitions(
                        endless -> List.of(endless.next(), endless.next()).iterator());

        assertThat(first.collect()).containsExactly(0, 1);
    }

    @Test
    void tasksShareNoCapturedState() {
        int[] calls = {0};

        assertThat(bobbin.parallelize(numbers(100), 100).map(_ -> calls[0]++).collect())
                .containsOnly(0);
        assertThat(calls[0]).isZero();
    }

    @Test
    void aPlanOfTenThousandStepsRuns() {
        var dataset = bobbin.parallelize(List.of(0), 1);
        for (int step = 0; step < 10_000; step++) {
            dataset = dataset.map(n -> n + 1);
        }

        assertThat(dataset.collect()).containsExactly(10_000);
    }

    @Test
    void aTaskKnowsWhoItIs() {
        var identities = bobbin.parallelize(numbers(2), 2)
                .map(_ -> TaskContext.current().partition() + "/"
                        + TaskContext.current().attempt() + "/"
                        + TaskContext.current().executorId());

        assertThat(identities.collect()).containsExactly("0/0/driver", "1/0/driver");
        assertThatThrownBy(TaskContext::current).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void manyThreadsMayRunJobsAtOnce() {
        var shared = bobbin.parallelize(numbers(1000), 10)
                .mapToPair(n -> Pair.of(n % 50, 1))
                .reduceByKey(Integer::sum);

        assertThat(IntStream.range(0, 200).parallel().mapToLong(_ -> shared.count()))
                .containsOnly(50L);
    }

    static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
