package dev.bobbin.usage;

import static dev.bobbin.usage.OperatorsTest.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.HashPartitioner;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Partitioner;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PairsTest {
    record ByRemainder(int numPartitions) implements Partitioner {
        @Override
        public int getPartition(Object key) {
            return (Integer) key % numPartitions;
        }
    }

    record ByIdentity(int numPartitions) implements Partitioner {
        @Override
        public int getPartition(Object key) {
            return Math.floorMod(System.identityHashCode(key), numPartitions);
        }
    }

    /** Neither Serializable nor hashed by content, and so good only for sorting. */
    static final class Moment {
        final int place;
        final int time;

        Moment(int place, int time) {
            this.place = place;
            this.time = time;
        }
    }

    record ByPlace(int numPartitions) implements Partitioner {
        @Override
        public int getPartition(Object key) {
            return ((Moment) key).place;
        }
    }

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]"));

    private final PairRdd<Integer, Integer> pairs =
            bobbin.parallelize(numbers(100), 4).keyBy(n -> n % 10);

    @Test
    void dataThatIsAlreadyPartitionedIsNotShuffledAgain() {
        var placed = pairs.partitionBy(new ByRemainder(3));

        var result = placed.mapValues(n -> n + 1)
                .filter(_ -> true)
                .union(placed)
                .reduceByKey(Integer::sum)
                .join(placed.groupByKey().mapValues(_ -> "g"), new ByRemainder(3))
                .distinct();

        assertThat(result.keys().glom().first()).containsExactlyInAnyOrder(0, 3, 6, 9);
        assertThat(result.partitioner()).contains(new ByRemainder(3));
        assertThat(bobbin.statusTracker().getLast().stages()).hasSize(2);
        assertThat(result.lookup(4)).containsExactly(Pair.of(990, "g"));
        assertThat(bobbin.statusTracker().getLast().stages().getLast().tasks()).isOne();
        assertThat(placed.mapToPair(pair -> pair).partitioner()).isEmpty();
    }

    @Test
    void theDefaultPartitionerIsAnExistingOneUnlessThatIsFarTooSmall() {
        var few = pairs.partitionBy(new ByRemainder(2));

        assertThat(few.join(pairs).partitioner()).contains(new ByRemainder(2));
        assertThat(few.join(pairs.repartition(20)).partitioner()).contains(new HashPartitioner(20));
        assertThat(pairs.partitionBy(new HashPartitioner(5))
                        .collectPartitions(new HashPartitioner(5).getPartition(7))
                        .getFirst())
                .contains(Pair.of(7, 7));
    }

    @Test
    void aPartitionerThatCannotBeTrustedFailsTheJobByName() {
        assertThatThrownBy(pairs.keyBy(Pair::toString).partitionBy(new ByIdentity(1000))::count)
                .hasMessageContainingAll("ByIdentity", "on the driver");
        assertThatThrownBy(pairs.keyBy(pair -> -pair.key()).partitionBy(new ByRemainder(3))::count)
                .hasMessageContainingAll("ByRemainder", "floorMod");
    }

    @Test
    void keysThatAreOnlySortedNeedNoHash() {
        var events = bobbin.parallelize(numbers(6), 2).keyBy(n -> new Moment(n % 2, -n));
        Comparator<Moment> byTime = Comparator.comparingInt(moment -> moment.time);

        assertThat(events.repartitionAndSortWithinPartitions(new ByPlace(2), byTime)
                        .values()
                        .glom()
                        .collect())
                .containsExactly(List.of(4, 2, 0), List.of(5, 3, 1));
        assertThat(events.sortByKey(byTime).values().collect()).containsExactly(5, 4, 3, 2, 1, 0);
        assertThatThrownBy(() -> events.sortByKey(true, 1).count())
                .hasMessageContainingAll("Moment", "no natural order");
        assertThatThrownBy(() -> bobbin.parallelize(List.<Object>of(1, 2L), 1)
                        .sortBy(n -> n)
                        .count())
                .hasMessageContaining("no natural order");
    }

    @Test
    void aSortBalancesItsRangesAndARangeSkipsTheOthers() {
        var computed = bobbin.longAccumulator("computed");
        var sorted = bobbin.parallelize(numbers(80_000), 5)
                .keyBy(n -> (long) n * n)
                .sortByKey(false, 8)
                .mapValues(n -> {
                    computed.add(1);
                    return n;
                });

        assertThat(sorted.filterByRange(100L, 144L).values().collect()).containsExactly(12, 11, 10);
        assertThat(computed.value()).isLessThan(12_000);
        assertThat(sorted.glom().map(List::size).collect()).hasSize(8).allMatch(size -> size > 8000 && size < 12_000);
    }

    @Test
    void theMapsThatActionsReturnMatchKeysByContentEvenWhenSentBack() {
        var counts = bobbin.parallelize(numbers(10)).map(n -> new int[] {n % 2}).countByValue();
        var shared = bobbin.broadcast(counts);

        assertThat(counts).hasSize(2);
        assertThat(counts.get(new int[] {1})).isEqualTo(5);
        assertThat(bobbin.parallelize(List.of(0))
                        .map(n -> counts.get(new int[] {n}) + shared.value().get(new int[] {n}))
                        .first())
                .isEqualTo(10);
        assertThat(pairs.collectAsMap()).containsEntry(3, 93);
    }

    @Test
    void recordsThatAnOperatorRepeatsShareNothingThatCanChange() {
        var arrays = bobbin.parallelize(numbers(2), 1).mapToPair(_ -> Pair.of(new int[1], new int[1]));
        var one = arrays.filter(_ -> true).reduceByKey((first, _) -> first);

        for (var other : List.of(arrays, one)) {
            assertThat(arrays.join(other)
                            .map(row -> row.key()[0]++
                                    + row.value().key()[0]++
                                    + row.value().value()[0]++)
                            .collect())
                    .containsOnly(0);
        }
        assertThat(arrays.keys()
                        .cartesian(arrays.values())
                        .map(row -> row.key()[0]++ + row.value()[0]++)
                        .collect())
                .containsOnly(0);
        assertThat(arrays.keys().sample(true, 9, 1).map(array -> array[0]++).collect())
                .containsOnly(0);
    }

    @Test
    void keysWithoutEqualsAreRefusedEvenWhereNoShuffleIsNeeded() {
        var placed = pairs.keyBy(_ -> new Moment(0, 0)).partitionBy(new ByPlace(1));

        assertThatThrownBy(placed.groupByKey()::count).hasMessageContaining("Moment cannot be, or be part of, a key");
        assertThatThrownBy(placed.reduceByKey((first, _) -> first)::count)
                .hasMessageContaining("Moment cannot be, or be part of, a key");
    }

    @Test
    void groupsTravelInsideOtherObjects() {
        var wrapped = pairs.groupByKey()
                .mapValues(values -> new HashMap<>(Map.of("values", values)))
                .cache();

        assertThat(wrapped.lookup(1).getFirst().get("values")).containsExactly(1, 11, 21, 31, 41, 51, 61, 71, 81, 91);
    }

    @Test
    void aHeapWithAComparatorCanBeTheZero() {
        var zero = new PriorityQueue<Integer>(Comparator.comparingInt(n -> -n));

        var least = pairs.aggregateByKey(
                zero,
                (heap, n) -> {
                    heap.add(n);
                    return heap;
                },
                (heap, others) -> {
                    heap.addAll(others);
                    return heap;
                });

        assertThat(least.lookup(2).getFirst().peek()).isEqualTo(92);
    }

    @Test
    void samplesByKeyFollowTheirFractions() {
        var many = bobbin.parallelize(numbers(3000), 3).keyBy(n -> n % 100 == 0 ? "rare" : "common");
        var fractions = Map.of("rare", 0.1, "common", 0.5);

        assertThat(many.sampleByKey(false, fractions, 1).countByKey().get("common"))
                .isBetween(1400L, 1570L);
        for (boolean withReplacement : new boolean[] {false, true}) {
            var exact = many.sampleByKeyExact(withReplacement, fractions, 1);
            assertThat(exact.countByKey()).isEqualTo(Map.of("rare", 3L, "common", 1485L));
            assertThat(exact.values().filter(n -> n < 1500).count()).isBetween(680L, 810L);
            assertThat(exact.distinct().count() < 1488).isEqualTo(withReplacement);
        }
        assertThatThrownBy(many.sampleByKey(false, Map.of("rare", 1.0))::count).hasMessageContaining("the key common");
        assertThat(many.countApproxDistinctByKey(0.01).lookup("rare")).containsExactly(30L);
    }
}
