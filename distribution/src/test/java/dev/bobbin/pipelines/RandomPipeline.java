package dev.bobbin.pipelines;

import static dev.bobbin.pipelines.Awkward.identity;
import static dev.bobbin.pipelines.Awkward.number;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.Bobbin;
import dev.bobbin.HashPartitioner;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.StorageLevel;
import dev.bobbin.function.Mapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Applies random operators to a dataset and, with plain streams, to a list, and checks that they agree. */
public final class RandomPipeline {
    /** The list is in the dataset's order if that is {@code ordered}. */
    private record Both(Rdd<Object> dataset, List<Object> list, boolean ordered) {
        @SuppressWarnings("unchecked")
        static Both of(Rdd<?> dataset, Stream<?> records, boolean ordered) {
            return new Both((Rdd<Object>) dataset, new ArrayList<>(records.toList()), ordered);
        }
    }

    /** Gives a record one of a few or many keys, or half of all records the same one. */
    private record Keying(int keys, boolean skewed) implements Mapper<Object, Object> {
        @Override
        public Object apply(Object record) {
            int number = number(record);
            return Awkward.of(skewed && number % 2 == 0 ? 0 : number / 2 % keys, number / 7);
        }

        Map<String, List<Object>> groups(Both both) {
            return both.list().stream().collect(groupingBy(record -> identity(apply(record))));
        }
    }

    private static final Comparator<Object> BY_IDENTITY = Comparator.comparing(Awkward::identity);
    private static final int MOST_JOINED = 30_000;

    private final Bobbin bobbin;
    private final RandomGenerator random;
    private final int largest;
    private final List<String> story = new ArrayList<>();

    private RandomPipeline(Bobbin bobbin, long seed) {
        this.bobbin = bobbin;
        this.random = new SplittableRandom(seed);
        this.largest = seed % 5 == 0 ? 5000 : 150;
    }

    public static void check(Bobbin bobbin, long seed) {
        var pipeline = new RandomPipeline(bobbin, seed);
        try {
            var both = pipeline.source();
            for (int steps = pipeline.random.nextInt(1, 6); steps > 0; steps--) {
                both = pipeline.step(both);
            }
            pipeline.compare(both);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("Seed " + seed + ", with " + pipeline.story, e);
        }
    }

    private Both source() {
        int distinct = random.nextInt(1, 2 * largest);
        var records = Stream.generate(() -> Awkward.of(random.nextInt(distinct), random.nextInt(2)))
                .limit(random.nextInt(largest))
                .toList();
        return Both.of(bobbin.parallelize(records, partitions()), records.stream(), true);
    }

    private Both step(Both in) {
        var operators = List.of(
                "map",
                "filter",
                "flatMap",
                "mapPartitions",
                "cache",
                "coalesce",
                "repartition",
                "union",
                "zip",
                "cartesian",
                "distinct",
                "intersection",
                "subtract",
                "sort",
                "zipWithIndex",
                "reduceByKey",
                "aggregateByKey",
                "groupByKey",
                "cogroup",
                "join",
                "subtractByKey");
        var operator = operators.get(random.nextInt(operators.size()));
        story.add(operator);
        var data = in.dataset();
        var list = in.list();
        var key = new Keying(random.nextInt(1, random.nextBoolean() ? 30 : 2 * largest), random.nextInt(4) == 0);
        return switch (operator) {
            case "map" -> Both.of(data.map(key), list.stream().map(key::apply), in.ordered());
            case "filter" ->
                Both.of(
                        data.filter(record -> number(record) % 3 > 0),
                        list.stream().filter(record -> number(record) % 3 > 0),
                        in.ordered());
            case "flatMap" ->
                Both.of(
                        data.flatMap(RandomPipeline::repeat),
                        list.stream().flatMap(record -> repeat(record).stream()),
                        in.ordered());
            case "mapPartitions" -> Both.of(data.mapPartitions(records -> records), list.stream(), in.ordered());
            case "cache" ->
                Both.of(
                        data.unpersist()
                                .persist(random.nextBoolean() ? StorageLevel.DISK_ONLY : StorageLevel.MEMORY_AND_DISK),
                        list.stream(),
                        in.ordered());
            case "coalesce" -> Both.of(data.coalesce(partitions()), list.stream(), in.ordered());
            case "repartition" -> Both.of(data.repartition(partitions()), list.stream(), false);
            case "zip" ->
                Both.of(
                        data.zip(data.map(key)),
                        list.stream().map(record -> Pair.of(record, key.apply(record))),
                        in.ordered());
            case "cartesian" ->
                Both.of(
                        data.cartesian(bobbin.parallelize(List.of(1, 2), 2)),
                        list.stream().flatMap(record -> Stream.of(Pair.of(record, 1), Pair.of(record, 2))),
                        false);
            case "distinct" -> Both.of(data.distinct(partitions()), distinct(list), false);
            case "sort" -> sort(in);
            case "zipWithIndex" -> {
                var sorted = list.stream().sorted(BY_IDENTITY).toList();
                yield Both.of(
                        data.sortBy(Awkward::identity).zipWithIndex(),
                        IntStream.range(0, sorted.size()).mapToObj(i -> Pair.of(sorted.get(i), (long) i)),
                        true);
            }
            case "reduceByKey", "aggregateByKey", "groupByKey" -> gather(operator, in, key);
            default ->
                combine(
                        operator,
                        in,
                        random.nextInt(4) == 0 ? in : random.nextBoolean() ? source() : step(source()),
                        key);
        };
    }

    private Both sort(Both in) {
        boolean ascending = random.nextBoolean();
        int kind = random.nextInt(4);
        // The short keys tie often, which shows whether the sort is stable.
        Mapper<Object, Comparable<?>> key = record -> sortKey(record, kind);
        @SuppressWarnings({"unchecked", "rawtypes"})
        Comparator<Object> order = Comparator.comparing(
                record -> (Comparable) sortKey(record, kind),
                Comparator.nullsFirst(Comparator.<Comparable>naturalOrder()));
        var sorted = kind == 0 && random.nextBoolean()
                ? in.dataset()
                        .keyBy(record -> record)
                        .sortByKey(BY_IDENTITY, ascending, partitions())
                        .values()
                : in.dataset().sortBy(key, ascending, partitions());
        return Both.of(
                sorted, in.list().stream().sorted(ascending ? order : order.reversed()), in.ordered() || kind == 0);
    }

    private Both gather(String operator, Both in, Keying key) {
        boolean ordered = in.ordered();
        var pairs = keyed(in, key);
        var gathered = switch (operator) {
            case "reduceByKey" ->
                pairs.mapValues(record -> List.of(number(record)))
                        .reduceByKey(
                                (earlier, later) -> Stream.concat(earlier.stream(), later.stream())
                                        .toList(),
                                partitions());
            case "aggregateByKey" ->
                pairs.<List<Integer>>aggregateByKey(
                        new ArrayList<>(),
                        (numbers, record) -> {
                            numbers.add(number(record));
                            return numbers;
                        },
                        (numbers, others) -> {
                            numbers.addAll(others);
                            return numbers;
                        });
            default -> pairs.groupByKey().cache().mapValues(RandomPipeline::numbers);
        };
        return Both.of(
                gathered.mapValues(numbers -> digest(numbers, ordered)),
                key.groups(in).values().stream()
                        .map(group -> Pair.of(key.apply(group.getFirst()), digest(numbers(group), ordered))),
                false);
    }

    private Both combine(String operator, Both left, Both right, Keying key) {
        var others = right.list().stream().map(Awkward::identity).collect(toSet());
        var lefts = key.groups(left);
        var rights = key.groups(right);
        return switch (operator) {
            case "union" ->
                Both.of(
                        left.dataset().union(right.dataset()),
                        Stream.concat(left.list().stream(), right.list().stream()),
                        left.ordered() && right.ordered());
            case "intersection" ->
                Both.of(
                        left.dataset().intersection(right.dataset()),
                        distinct(left.list()).filter(record -> others.contains(identity(record))),
                        false);
            case "subtract" ->
                Both.of(
                        left.dataset().subtract(right.dataset()),
                        left.list().stream().filter(record -> !others.contains(identity(record))),
                        false);
            case "subtractByKey" ->
                Both.of(
                        keyed(left, key).subtractByKey(keyed(right, key)).values(),
                        left.list().stream().filter(record -> !rights.containsKey(identity(key.apply(record)))),
                        false);
            default -> {
                var keys = distinct(Stream.concat(left.list().stream(), right.list().stream())
                                .map(key::apply)
                                .toList())
                        .toList();
                Function<Object, List<Integer>> inLeft = each -> numbers(lefts.getOrDefault(identity(each), List.of()));
                Function<Object, List<Integer>> inRight =
                        each -> numbers(rights.getOrDefault(identity(each), List.of()));
                var first = keyed(left, key).mapValues(Awkward::number);
                var second = keyed(right, key).mapValues(Awkward::number);
                if (operator.equals("join")
                        && keys.stream()
                                        .mapToLong(each ->
                                                (long) inLeft.apply(each).size()
                                                        * inRight.apply(each).size())
                                        .sum()
                                < MOST_JOINED) {
                    yield join(first, second, keys, inLeft, inRight);
                }
                yield Both.of(
                        first.cogroup(second, first, partitions())
                                .mapValues(sides -> Stream.of(sides.first(), sides.second(), sides.third())
                                        .map(side -> digest(side, false))
                                        .toList()),
                        keys.stream()
                                .map(each -> Pair.of(
                                        each,
                                        Stream.of(inLeft, inRight, inLeft)
                                                .map(side -> digest(side.apply(each), false))
                                                .toList())),
                        false);
            }
        };
    }

    private Both join(
            PairRdd<Object, Integer> left,
            PairRdd<Object, Integer> right,
            List<Object> keys,
            Function<Object, List<Integer>> inLeft,
            Function<Object, List<Integer>> inRight) {
        boolean leftOptional = random.nextBoolean();
        boolean rightOptional = random.nextBoolean();
        Rdd<?> joined = leftOptional
                ? rightOptional ? left.fullOuterJoin(right) : left.rightOuterJoin(right)
                : rightOptional ? left.leftOuterJoin(right) : left.join(right);
        return Both.of(
                joined,
                keys.stream()
                        .flatMap(key -> side(inLeft.apply(key), leftOptional)
                                .flatMap(first -> side(inRight.apply(key), rightOptional)
                                        .map(second -> Pair.of(key, Pair.of(first, second))))),
                false);
    }

    /** Sometimes they are already in place. */
    private PairRdd<Object, Object> keyed(Both both, Keying key) {
        var pairs = both.dataset().keyBy(key);
        return random.nextInt(3) == 0 ? pairs.partitionBy(new HashPartitioner(3)) : pairs;
    }

    private void compare(Both both) {
        var expected = both.list().stream().map(Awkward::identity).toList();
        var sorted = expected.stream().sorted().toList();
        var actual = both.dataset().collect().stream().map(Awkward::identity).toList();
        assertThat(both.ordered() ? actual : actual.stream().sorted().toList())
                .isEqualTo(both.ordered() ? expected : sorted);
        switch (random.nextInt(4)) {
            case 0 -> assertThat(both.dataset().count()).isEqualTo(expected.size());
            case 1 ->
                assertThat(both.dataset().take(20).stream()
                                .map(Awkward::identity)
                                .toList())
                        .isEqualTo(actual.stream().limit(20).toList());
            case 2 ->
                assertThat(both.dataset().top(5, BY_IDENTITY).stream()
                                .map(Awkward::identity)
                                .toList())
                        .isEqualTo(sorted.reversed().stream().limit(5).toList());
            default -> {
                var counts = both.dataset().countByValue();
                var expectedCounts = expected.stream().collect(groupingBy(identity -> identity, counting()));
                assertThat(counts).hasSameSizeAs(expectedCounts);
                assertThat(both.list())
                        .allMatch(record -> expectedCounts.get(identity(record)).equals(counts.get(record)));
            }
        }
    }

    private int partitions() {
        return random.nextInt(1, 6);
    }

    private static Comparable<?> sortKey(Object record, int kind) {
        int number = number(record);
        return switch (kind) {
            case 0 -> identity(record);
            case 1 -> number % 9 == 0 ? null : (Long) ((long) (number % 50) << (number % 3 * 31));
            case 2 -> List.of(Double.NaN, -0.0, 0.0, -1.5, (double) number).get(number % 5);
            default ->
                List.of("", "\u00ff", "\u0100", "\ud800", "a long shared start ")
                                .get(number % 5)
                        + number % 7;
        };
    }

    private static Stream<?> side(List<Integer> values, boolean optional) {
        if (!optional) {
            return values.stream();
        }
        return values.isEmpty() ? Stream.of(Optional.empty()) : values.stream().map(Optional::of);
    }

    private static List<Object> repeat(Object record) {
        return Collections.nCopies(number(record) % 3, record);
    }

    private static Stream<Object> distinct(List<Object> records) {
        var seen = new HashSet<String>();
        return records.stream().filter(record -> seen.add(identity(record)));
    }

    private static List<Integer> numbers(Iterable<?> records) {
        return StreamSupport.stream(records.spliterator(), false)
                .map(Awkward::number)
                .toList();
    }

    private static int digest(Iterable<Integer> numbers, boolean ordered) {
        var all = StreamSupport.stream(numbers.spliterator(), false);
        return (ordered ? all : all.sorted()).toList().hashCode();
    }
}
