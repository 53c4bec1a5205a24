package dev.bobbin.driver.dataset;

import dev.bobbin.Pair;
import dev.bobbin.Partitioner;
import dev.bobbin.driver.plan.Layout;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.operator.Mixers;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The datasets that arrange the partitions of others anew, without a shuffle. */
final class Partitions {
    private Partitions() {}

    /** Where one of {@code slices} nearly equal slices of {@code total} things starts. */
    static int start(int slice, int slices, int total) {
        return (int) ((long) slice * total / slices);
    }

    static Node union(Context context, List<Node> inputs) {
        int count = inputs.size();
        var shared = count == 0 ? null : inputs.getFirst().partitioner;
        if (shared != null && inputs.stream().allMatch(input -> shared.equals(input.partitioner))) {
            return concatenate(
                    context,
                    inputs,
                    shared.numPartitions(),
                    shared,
                    partition -> IntStream.range(0, count)
                            .mapToObj(input -> new Layout.Link(input, partition))
                            .toList());
        }
        var ends = inputs.stream().mapToInt(input -> input.partitions.get()).toArray();
        Arrays.parallelPrefix(ends, Math::addExact);
        return concatenate(context, inputs, count == 0 ? 0 : ends[count - 1], null, partition -> {
            int input = firstAbove(partition, ends);
            return List.of(new Layout.Link(input, partition - (input == 0 ? 0 : ends[input - 1])));
        });
    }

    static Node coalesce(Context context, Node input, int wanted) {
        Context.requirePositive(wanted);
        int before = input.partitions.get();
        int after = Math.min(wanted, before);
        return merged(context, input, after, after == before ? input.partitioner : null);
    }

    private static Node merged(Context context, Node input, int after, @Nullable Partitioner partitioner) {
        int before = input.partitions.get();
        return concatenate(
                context,
                List.of(input),
                after,
                partitioner,
                partition -> IntStream.range(start(partition, after, before), start(partition + 1, after, before))
                        .mapToObj(source -> new Layout.Link(0, source))
                        .toList());
    }

    /** Joins neighbouring partitions into those of the partitioner, whose number divides theirs. */
    static Node unsliced(Context context, Node sliced, Partitioner partitioner) {
        return partitioner.equals(sliced.partitioner)
                ? sliced
                : merged(context, sliced, partitioner.numPartitions(), partitioner);
    }

    /** Empties all partitions but those from {@code first} to {@code last}, without computing them. */
    static Node only(Context context, Node input, int first, int last) {
        return concatenate(
                context,
                List.of(input),
                input.partitions.get(),
                input.partitioner,
                partition ->
                        partition < first || partition > last ? List.of() : List.of(new Layout.Link(0, partition)));
    }

    static Node cartesian(Context context, Node first, Node second) {
        int seconds = second.partitions.get();
        int count = Math.multiplyExact(first.partitions.get(), seconds);
        var recipe = Node.Recipe.linked(
                new Mixers.Cartesian<>(),
                List.of(first, second),
                partition -> List.of(new Layout.Link(0, partition / seconds), new Layout.Link(1, partition % seconds)));
        return context.node(recipe, () -> count, null);
    }

    static Node zip(Context context, Node first, Node second, Mixers.Zip<?, ?, ?> zip) {
        if (!first.partitions.get().equals(second.partitions.get())) {
            throw new IllegalArgumentException(
                    "Datasets with %d and %d partitions cannot be zipped. Number their records with zipWithIndex, and join them."
                            .formatted(first.partitions.get(), second.partitions.get()));
        }
        return context.node(Node.Recipe.aligned(zip, List.of(first, second)), first.partitions, null);
    }

    static <T extends @Nullable Object, U extends @Nullable Object> Iterator<Pair<T, U>> inStep(
            Iterator<T> firsts, Iterator<U> seconds) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                if (firsts.hasNext() != seconds.hasNext()) {
                    throw new TaskAbort(
                            "The zipped datasets have different numbers of records in this partition. Number their records with zipWithIndex, and join them.",
                            null);
                }
                return firsts.hasNext();
            }

            @Override
            public Pair<T, U> next() {
                return new Pair<T, U>(firsts.next(), seconds.next());
            }
        };
    }

    /** Gives the records the numbers from {@code first} to just before {@code end}, which a count has promised. */
    static <T extends @Nullable Object> Iterator<Pair<T, Long>> numbered(Iterator<T> records, long first, long end) {
        return new Iterator<>() {
            private long next = first;

            @Override
            public boolean hasNext() {
                if (records.hasNext() != next < end) {
                    throw new TaskAbort(
                            "The dataset has another number of records than when they were counted. Cache it first, or make its functions deterministic.",
                            null);
                }
                return next < end;
            }

            @Override
            public Pair<T, Long> next() {
                return new Pair<T, Long>(records.next(), next++);
            }
        };
    }

    private static Node concatenate(
            Context context,
            List<Node> inputs,
            int count,
            @Nullable Partitioner partitioner,
            IntFunction<List<Layout.Link>> links) {
        return context.node(Node.Recipe.linked(new Mixers.Concatenate<>(), inputs, links), () -> count, partitioner);
    }

    private static int firstAbove(int value, int[] ascending) {
        int low = 0;
        for (int high = ascending.length - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            low = ascending[middle] > value ? low : middle + 1;
            high = ascending[middle] > value ? middle : high;
        }
        return low;
    }
}
