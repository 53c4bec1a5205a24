package dev.bobbin.examples;

import dev.bobbin.Bobbin;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Estimates pi by throwing darts at a square, a hundred million unless the argument says otherwise. */
public final class Pi {
    private Pi() {}

    public static void main(String[] args) {
        long darts = args.length > 0 ? Long.parseLong(args[0]) : 100_000_000;
        try (var bobbin = Bobbin.start()) {
            int tasks = 4 * bobbin.defaultParallelism();
            long each = Math.ceilDiv(darts, tasks);
            long hits = bobbin.parallelize(IntStream.range(0, tasks).boxed().toList(), tasks)
                    .map(seed -> hits(each, new SplittableRandom(seed)))
                    .reduce(Long::sum);
            System.out.println("Pi is about " + 4.0 * hits / (each * tasks));
        }
    }

    private static long hits(long darts, SplittableRandom random) {
        long hits = 0;
        for (long dart = 0; dart < darts; dart++) {
            double x = random.nextDouble();
            double y = random.nextDouble();
            hits += x * x + y * y < 1 ? 1 : 0;
        }
        return hits;
    }
}
