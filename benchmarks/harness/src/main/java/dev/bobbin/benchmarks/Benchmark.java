package dev.bobbin.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cli.arguments.Arguments;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** {@code scripts/benchmark}: prints a Markdown table, a line as each workload finishes. */
public final class Benchmark {
    private static final int RUNS = 3;

    private final Testbed testbed;
    private final double scale;
    private final long seed;
    private final boolean withPeers;

    private Benchmark(Testbed testbed, double scale, long seed, boolean withPeers) {
        this.testbed = testbed;
        this.scale = scale;
        this.seed = seed;
        this.withPeers = withPeers;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        var names = Row.ALL.stream().map(Row::name).toList();
        var spec = Arguments.command("", "", "Workloads: " + String.join(", ", names) + ". Without any, all are run.")
                .name("scripts/benchmark")
                .addOption(Arguments.option("X", double.class, "Multiplies the size of the input (1).", "--scale")
                        .build())
                .addOption(Arguments.option("N", long.class, "Seeds the input (1).", "--seed")
                        .build())
                .addOption(Arguments.flag("Runs only Bobbin.", "--no-peers").build());
        spec.usageMessage().customSynopsis("scripts/benchmark [OPTION...] [WORKLOAD...]");
        var parsed = Arguments.parse(spec, List.of(args)).orElse(null);
        if (parsed == null) {
            return;
        }
        var chosen = List.of(parsed.matchedPositionalValue(0, names.toArray(String[]::new)));
        if (!names.containsAll(chosen)) {
            System.err.println("The workloads are: " + String.join(", ", names));
            System.exit(2);
        }
        try (var testbed = new Testbed(Path.of(requireNonNull(System.getProperty("bobbin.checkout"))))) {
            var benchmark = new Benchmark(
                    testbed,
                    parsed.matchedOptionValue("--scale", 1.0),
                    parsed.matchedOptionValue("--seed", 1L),
                    !parsed.hasMatchedOption("--no-peers"));
            System.out.println("| Workload | Bobbin | Peer | Ratio | Spark SQL | Ratio |\n|---|---|---|---|---|---|");
            for (var row : Row.ALL) {
                if (chosen.contains(row.name())) {
                    System.out.println(benchmark.measure(row));
                }
            }
        }
    }

    private String measure(Row row) throws IOException, InterruptedException {
        boolean first = row.name().equals(Row.FIRST_RUN);
        testbed.prepare(row.name().equals(Row.ON_HEARTBEATS), !first);
        if (row.workload().equals("wordcount")) {
            testbed.put("words.txt", out -> Words.write(Math.round(67e6 * scale), seed, out));
        }
        var engines = withPeers ? row.engines() : row.engines().subList(0, 1);
        var figures = new LinkedHashMap<Row.Engine, List<Double>>();
        var checksums = new TreeMap<Long, Row.Engine>();
        for (int run = 0; run <= (first ? 0 : RUNS); run++) {
            for (var engine : engines) {
                var result = runOnce(engine, row);
                checksums.put(result.checksum(), engine);
                if (run > 0 || first) {
                    figures.computeIfAbsent(engine, _ -> new ArrayList<>()).add(result.figure());
                }
                // Training starts by itself after a first run, and must not slow what comes next.
                testbed.awaitTraining();
            }
        }
        // The other workloads check themselves, and give their error as the checksum.
        boolean selfChecking = !row.movesData()
                && !List.of("start", "idle-memory").contains(row.workload())
                && !Interactive.WORKLOADS.contains(row.workload());
        if (checksums.size() > 1 || (selfChecking && checksums.firstKey() != 0)) {
            throw new IllegalStateException(row.name() + " gave wrong or differing results: " + checksums);
        }
        return format(row, List.copyOf(figures.values()));
    }

    private Testbed.Result runOnce(Row.Engine engine, Row row) throws IOException, InterruptedException {
        if (!Interactive.WORKLOADS.contains(row.workload())) {
            return testbed.run(engine, row, parameter(row, engine));
        }
        // Spark has no Java shell, so it runs the same job in a batch.
        return engine == Row.Engine.SPARK
                ? testbed.run(engine, new Row(row.name(), "start", row.flags(), row.figure(), row.engines()), "start")
                : new Interactive(testbed).run(engine, row, scale, seed);
    }

    private String parameter(Row row, Row.Engine engine) {
        return switch (row.workload()) {
            case "tasks", "tasks-with-state" -> scaled(engine == Row.Engine.BOBBIN ? 1_000_000 : 20_000);
            case "executor-service" -> scaled(500_000);
            case "many-jobs" -> scaled(100_000);
            case "mixed" -> Long.toString(seed);
            case "wordcount" -> "words.txt";
            default -> row.movesData() ? scale + "," + seed : row.workload();
        };
    }

    private String scaled(int count) {
        return Long.toString(Math.max(1, Math.round(count * scale)));
    }

    private static String format(Row row, List<List<Double>> figures) {
        figures.forEach(Collections::sort);
        var cells = new ArrayList<>(List.of(row.name(), row.figure().describe(figures.getFirst())));
        for (var peer : figures.subList(1, figures.size())) {
            double advantage = row.figure().advantage(figures.getFirst(), peer);
            cells.add(row.figure().describe(peer));
            cells.add(String.format(Locale.ROOT, advantage < 2 ? "%.2f×" : "%.1f×", advantage));
        }
        cells.addAll(Collections.nCopies(6 - cells.size(), ""));
        return "| " + String.join(" | ", cells) + " |";
    }
}
