package dev.bobbin.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The workloads that feed a command's stdin and time its stdout. */
record Interactive(Testbed testbed) {
    static final List<String> WORKLOADS = List.of("shell-first", "shell-warm", "each", "each-trivial");

    private static final int WARM_JOBS = 40;

    Testbed.Result run(Row.Engine engine, Row row, double scale, long seed) throws IOException, InterruptedException {
        return switch (row.workload()) {
            case "shell-first" -> shell(row, 1);
            case "shell-warm" -> shell(row, WARM_JOBS);
            case "each" ->
                each(
                        engine,
                        row,
                        (int) (1000 * scale),
                        List.of("sha1sum", testbed.noise(4 << 20, seed).toString()));
            default -> each(engine, row, (int) (10_000 * scale), List.of("echo"));
        };
    }

    /** The time from the launch to the first result or, for more jobs, the median from a line to its result. */
    private Testbed.Result shell(Row row, int jobs) throws IOException, InterruptedException {
        testbed.awaitNoContainers();
        long start = System.nanoTime();
        var process = testbed.start(testbed.bobbin("shell", row.flags()));
        var seconds = new ArrayList<Double>();
        long checksum = 0;
        try (var in = process.outputWriter(UTF_8)) {
            for (int job = 0; job < jobs; job++) {
                in.write(
                        "bobbin.parallelize(IntStream.range(0, 100).boxed().toList(), 4).map(x -> (long) x * x + %d).reduce(Long::sum)\n"
                                .formatted(job));
                in.flush();
                checksum =
                        Long.parseLong(requireNonNull(process.inputReader(UTF_8).readLine())
                                        .replaceFirst(".* ", ""))
                                - 100L * job;
                seconds.add((System.nanoTime() - start) / 1e9);
                start = System.nanoTime();
            }
        }
        testbed.finish(process);
        Collections.sort(seconds);
        return new Testbed.Result(checksum, jobs == 1 ? seconds.getFirst() : 1e3 * seconds.get(jobs / 2));
    }

    /** Commands per second, from the end of the first tenth, by when all executors are there. */
    private Testbed.Result each(Row.Engine engine, Row row, int lines, List<String> command)
            throws IOException, InterruptedException {
        var runner = engine == Row.Engine.XARGS
                ? List.of("xargs", "-P", "2", "-n", "1")
                : testbed.bobbin("each", row.flags());
        // Both run the program of that name, and the line is its last argument.
        var line = command.size() == 1 ? "word" : command.getLast();
        testbed.awaitNoContainers();
        var process = testbed.start(
                Stream.concat(runner.stream(), Stream.of(command.getFirst())).toList());
        var feeding = Threads.fork("feed", () -> {
            try (var in = process.outputWriter(UTF_8)) {
                return in.append((line + "\n").repeat(lines));
            }
        });
        long checksum = 0;
        long start = 0;
        for (int done = 0; done < lines; done++) {
            start = done == lines / 10 ? System.nanoTime() : start;
            checksum += requireNonNull(process.inputReader(UTF_8).readLine()).hashCode();
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        var _ = Threads.resultOf(feeding);
        testbed.finish(process);
        return new Testbed.Result(checksum, (lines - lines / 10) / seconds);
    }
}
