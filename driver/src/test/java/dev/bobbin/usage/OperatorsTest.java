package dev.bobbin.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.Rdd;
import dev.bobbin.TaskContext;
import java.io.IOException;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"map", "mapPartitions", "cache", "repartition", "reduceByKey", "union", "zip"})
    void aPlanOfTenThousandStepsRuns(String operator) {
        var zero = bobbin.parallelize(List.of(0), 1);
        var dataset = zero;
        for (int step = 0; step < 10_000; step++) {
            dataset = (switch (operator) {
                        case "mapPartitions" -> dataset.mapPartitions(records -> records);
                        case "cache" -> dataset.cache();
                        case "repartition" -> dataset.repartition(1);
                        case "reduceByKey" ->
                            dataset.keyBy(n -> n).reduceByKey(Integer::sum).values();
                        case "union" -> dataset.union(zero.filter(_ -> false)).coalesce(1);
                        case "zip" -> dataset.zip(zero).keys();
                        default -> dataset;
                    })
                    .map(n -> n + 1);
        }
        assertThat(dataset.collect()).containsExactly(10_000);
        assertThat(dataset.toDebugString()).contains("map at OperatorsTest.java:");
    }

    @Test
    void aUnionThatIsBuiltInALoopKeepsItsOrder() {
        Rdd<Integer> all = bobbin.emptyRDD();
        for (int n = 0; n < 10_000; n++) {
            all = all.union(bobbin.parallelize(List.of(n), 1));
        }
        assertThat(all.collect()).isEqualTo(numbers(10_000));
    }

    @Test
    void zippingNeedsTheSameShape() {
        var four = bobbin.parallelize(numbers(4), 2);

        assertThat(four.zipWithUniqueId().values().collect()).containsExactly(0L, 2L, 1L, 3L);
        assertThatThrownBy(() -> four.zip(four.coalesce(1))).hasMessageContaining("2 and 1 partitions");
        assertThatThrownBy(four.zip(four.filter(n -> n > 0))::count)
                .hasMessageContaining("different numbers of records");
    }

    @Test
    void aPartitionKnowsItsOwnIndexWhateverTaskComputesIt() {
        var indexes = bobbin.parallelize(numbers(4), 4)
                .mapPartitionsWithIndex((index, _) -> List.of(index).iterator());

        assertThat(indexes.union(indexes).coalesce(3).glom().collect())
                .containsExactly(List.of(0, 1), List.of(2, 3, 0), List.of(1, 2, 3));
        assertThat(indexes.map(_ -> TaskContext.current().partition()).collectPartitions(3, 1))
                .containsExactly(List.of(3), List.of(1));
    }

    @Test
    void repartitionSpreadsEvenly() {
        assertThat(bobbin.parallelize(numbers(1000), 3)
                        .repartition(7)
                        .glom()
                        .map(List::size)
                        .collect())
                .hasSize(7)
                .allMatch(size -> Math.abs(size - 143) <= 3);
        assertThat(bobbin.parallelize(numbers(100), 100)
                        .repartition(10)
                        .glom()
                        .map(List::size)
                        .collect())
                .allMatch(size -> Math.abs(size - 10) <= 2);
    }

    @Test
    void aPipeCarriesMoreThanItsBuffersHoldAndSaysWhyItFailed() {
        var many = bobbin.parallelize(numbers(200_000), 2);

        assertThat(many.pipe("cat").map(Integer::valueOf).collect()).isEqualTo(numbers(200_000));
        assertThat(many.pipe("head -n 1").collect()).containsExactly("0", "100000");
        assertThat(many.pipe(List.of("sh", "-c", "echo \"$WORD\""), Map.of("WORD", "a $b"))
                        .first())
                .isEqualTo("a $b");
        assertThatThrownBy(many.pipe(List.of("sh", "-c", "echo no good >&2; exit 3"))::count)
                .hasMessageContainingAll("status 3", "no good");
        assertThat(many.pipe("yes").take(2)).containsExactly("y", "y");
        await().until(() -> ProcessHandle.current().descendants().findAny().isEmpty());
    }

    @Test
    void aResourceIsClosedWhenItsTaskEndsAndMayFailIt() {
        var failing = bobbin.parallelize(numbers(1), 1).map(n -> {
            TaskContext.current().closeAtEnd(() -> {
                throw new IOException("not flushed");
            });
            return n;
        });

        assertThatThrownBy(failing::count).hasMessageContaining("not flushed");
    }

    @Test
    void datasetsOfTwoDriversDoNotMix() {
        try (var other = Bobbin.start(Map.of("bobbin.master", "local"))) {
            assertThatThrownBy(() -> bobbin.parallelize(numbers(1)).union(other.parallelize(numbers(1))))
                    .hasMessageContaining("two different Bobbins");
        }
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
