package dev.bobbin.examples;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.StreamSupport;

/** Prints the pages with the highest rank, from lines that each hold a page and a page that it links to. */
public final class PageRank {
    private static final double DAMPING = 0.85;

    private PageRank() {}

    public static void main(String[] args) {
        if (args.length == 0) {
            System.err.println("Usage: PageRank LINKS [ROUNDS]");
            System.exit(2);
        }
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 10;
        try (var bobbin = Bobbin.start()) {
            var edges = bobbin.textFile(args[0])
                    .map(line -> line.strip().split("\\s+"))
                    .filter(words -> words.length == 2)
                    .mapToPair(words -> Pair.of(words[0], words[1]))
                    .distinct();

            // Every page, with its links. It is cached and partitioned, so the joins below do not move it.
            var links = edges.cogroup(edges.mapToPair(edge -> Pair.of(edge.value(), true)))
                    .mapValues(both -> StreamSupport.stream(both.key().spliterator(), false)
                            .toList())
                    .cache();
            long pages = links.count();

            var ranks = links.mapValues(_ -> 1.0 / pages);
            for (int round = 0; round < rounds; round++) {
                var received = links.join(ranks)
                        .values()
                        .flatMapToPair(page -> page.key().stream()
                                .map(target -> Pair.of(
                                        target, page.value() / page.key().size()))
                                .toList())
                        .reduceByKey(links.partitioner().orElseThrow(), Double::sum);
                // What is damped, or sits on a page without links, is spread over all pages.
                double spread = (1 - DAMPING * received.values().fold(0.0, Double::sum)) / pages;
                ranks = links.leftOuterJoin(received)
                        .mapValues(page -> spread + DAMPING * page.value().orElse(0.0));
            }

            for (var page : ranks.top(10, Comparator.comparing(Pair::value))) {
                System.out.printf(Locale.ROOT, "%.6f\t%s%n", page.value(), page.key());
            }
        }
    }
}
