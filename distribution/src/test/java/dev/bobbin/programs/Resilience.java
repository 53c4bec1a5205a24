package dev.bobbin.programs;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.TaskContext;
import java.time.DayOfWeek;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Jobs that must give the exact answer while executors come and go. It throws if one does not. */
public final class Resilience {
    public record Key(DayOfWeek day, int[] parts) {}

    private static final int RECORDS = 70_000;

    private final Bobbin bobbin;

    public Resilience(Bobbin bobbin) {
        this.bobbin = bobbin;
    }

    public static void main(String[] args) throws InterruptedException {
        try (var bobbin = Bobbin.start()) {
            var program = new Resilience(bobbin);
            switch (args[0]) {
                case "crash" -> program.surviveACrash();
                case "idle" -> program.shrinkAndGrow();
                default -> throw new IllegalArgumentException(args[0]);
            }
            System.out.println("exact");
        }
    }

    /** An executor that holds map output dies in the reading stage, and is replaced. */
    public void surviveACrash() {
        var before = processes(2);
        check(counts().mapPartitions(records -> {
            if (TaskContext.current().partition() == 2 && TaskContext.current().attempt() == 0) {
                Runtime.getRuntime().halt(9);
            }
            return records;
        }));
        if (processes(2).equals(before)) {
            throw new AssertionError("No executor was replaced");
        }
    }

    /** With dynamic allocation: the executors come, all go with their shuffle output, and come again. */
    public void shrinkAndGrow() throws InterruptedException {
        var counts = counts();
        var first = processes(2);
        check(counts);
        while (first.stream().map(ProcessHandle::of).anyMatch(Optional::isPresent)) {
            Thread.sleep(50);
        }
        check(counts);
    }

    /** Runs jobs until one of them has been on that many executors, and returns their process ids. */
    public Set<Long> processes(int count) {
        while (true) {
            var seen = Set.copyOf(bobbin.parallelize(Collections.nCopies(16, 0), 16)
                    .map(_ -> {
                        Thread.sleep(30);
                        return ProcessHandle.current().pid();
                    })
                    .collect());
            if (seen.size() >= count) {
                return seen;
            }
        }
    }

    public PairRdd<Key, Integer> counts() {
        return bobbin.parallelize(IntStream.range(0, RECORDS).boxed().toList(), 8)
                .mapToPair(n -> Pair.of(new Key(DayOfWeek.of(n % 7 + 1), new int[] {n % 5}), 1))
                .reduceByKey(Integer::sum, 4);
    }

    public static void check(Rdd<Pair<Key, Integer>> counts) {
        var values = counts.map(Pair::value).collect();
        if (!values.equals(Collections.nCopies(35, RECORDS / 35))) {
            throw new AssertionError("Wrong counts: " + values);
        }
    }
}
