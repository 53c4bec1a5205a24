package dev.bobbin.cli.warmup;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Application;
import dev.bobbin.Bobbin;
import dev.bobbin.HashPartitioner;
import dev.bobbin.Pair;
import dev.bobbin.cli.shell.Evaluator;
import dev.bobbin.cli.submit.SourceProgram;
import dev.bobbin.cli.submit.SubmitCommand;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.StartupCache;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.driver.Drivers;
import dev.bobbin.executor.ExecutorLaunch;
import dev.bobbin.executor.ExecutorMain;
import dev.bobbin.yarn.client.YarnRehearsal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Does, in one JVM that is being recorded, what a client, a driver and an executor do as they start. It starts no YARN
 * daemon, which would let anyone on the machine run code as this user; Hadoop's part is a list of classes to load.
 */
public final class Rehearsal implements Application {
    private record Point(int x, String label) {}

    public static void main(String[] args) throws Exception {
        var cache = StartupCache.valueOf(args[0]);
        var commandLine = List.of(
                "--master",
                "local[2]",
                "--conf",
                "bobbin.app.name=" + cache,
                "--class",
                Rehearsal.class.getName(),
                Installation.require("Training").rootJar().toString());
        SubmitCommand.prepare(commandLine)
                .orElseThrow()
                .run(
                        failure -> {
                            throw failure;
                        },
                        WarmUp::startInBackgroundIfNeeded);
        if (cache == StartupCache.FULL) {
            rehearseFiles();
            rehearseCompiler();
            rehearseShell();
            YarnRehearsal.run(Installation.require("Training"));
        }
        // Which also rehearses the learning of the exit status.
        System.exit(0);
    }

    @Override
    public void start(List<String> arguments, Map<String, String> settings) {
        runJobs(Bobbin.start());
        runJobs(Drivers.start(Map.of(Keys.MASTER.key(), "local-cluster[2,1,256]"), _ -> new ExecutorThreads()));
    }

    private static void runJobs(Bobbin started) {
        try (var bobbin = started) {
            var numbers = bobbin.parallelize(IntStream.range(0, 2000).boxed().toList(), 200);
            int modulus = bobbin.defaultParallelism();
            var _ = numbers.map(number -> number * 2L).reduce(Long::sum);
            var _ = numbers.filter(number -> number % modulus == 0)
                    .mapPartitions(partition -> partition)
                    .count();
            var _ = numbers.map(number -> new Point(number, "p" + number)).collect();
            var _ = numbers.flatMap(number -> List.of("a", "b" + number))
                    .mapToPair(word -> Pair.of(word, 1L))
                    .reduceByKey(Long::sum, 2)
                    .takeOrdered(3, Comparator.comparing(Pair::value));
            runOtherOperators(bobbin);
            try (var service = bobbin.executorService()) {
                service.submit(() -> modulus).join();
            }
        }
    }

    private static void rehearseShell() throws IOException {
        try (var bobbin = Bobbin.start()) {
            var evaluator = new Evaluator(
                    Submission.current().orElseThrow().loader(), CompletableFuture.completedFuture(bobbin), true);
            List.of(
                            "var k = 3;",
                            "record Square(int side) {}",
                            "int times(int x) { for (;;) if (x > 0) return x * k; }",
                            "bobbin.parallelize(List.of(1, 2)).map(x -> new Square(times(x))).collect()")
                    .forEach(evaluator::evaluate);
        }
    }

    private static void runOtherOperators(Bobbin bobbin) {
        var factor = bobbin.broadcast(2.0);
        var seen = bobbin.longAccumulator("seen");
        var pairs = bobbin.parallelize(List.of(1, 2, 3, 4), 2)
                .mapToPair(number -> Pair.of((long) number, factor.value()))
                .cache();
        var groups = pairs.groupByKey().cache();
        groups.join(pairs.foldByKey(0.0, Double::sum)).leftOuterJoin(groups).foreach(_ -> seen.add(1));
        var _ = pairs.union(pairs).sortByKey().zipWithIndex().take(seen.value().intValue());
        var _ = pairs.values()
                .repartition(2)
                .distinct()
                .coalesce(1)
                .mapToDouble(number -> number)
                .stats();
        var _ = pairs.mapValues(_ -> new byte[3 << 20])
                .partitionBy(new HashPartitioner(2))
                .countByKey();
    }

    private static void rehearseFiles() throws IOException {
        try (var scratch = Scratch.inTemporaryDirectory();
                var bobbin = Bobbin.start()) {
            var directory = "file:" + scratch.newDirectory("files") + "/text";
            bobbin.parallelize(List.of("a")).saveAsTextFile(directory);
            var _ = bobbin.textFile(directory).count();
        }
    }

    private static void rehearseCompiler() throws IOException {
        try (var scratch = Scratch.inTemporaryDirectory()) {
            var source = Files.writeString(scratch.newDirectory("source").resolve("Sample.java"), """
                    import dev.bobbin.*;

                    record Count(String word, long times) {}

                    void main(String[] args) {
                        try (var bobbin = Bobbin.start()) {
                            for (var count : bobbin.textFile(args[0])
                                    .flatMap(line -> List.of(line.split(" ")))
                                    .mapToPair(word -> Pair.of(word, 1L))
                                    .reduceByKey(Long::sum)
                                    .map(pair -> new Count(pair.key(), pair.value()))
                                    .takeOrdered(10, Comparator.comparing(Count::times))) {
                                IO.println(count.word() + ": " + switch ((int) count.times()) { case 1 -> "once"; default -> "more"; });
                            }
                        }
                    }
                    """);
            SourceProgram.compile(source, List.of());
        }
    }

    /** Executors that run the real main class over real connections, but in this JVM. */
    private static final class ExecutorThreads implements ClusterManager, ExecutorSupply {
        private final List<Thread> executors = new ArrayList<>();
        private @Nullable ExecutorLaunch launch;

        @Override
        public boolean handles(Master master) {
            return true;
        }

        @Override
        public ExecutorSupply open(Settings settings, List<Item> items, SupplyClient driver) {
            try {
                launch = ExecutorLaunch.of(
                        settings, driver.listen("localhost", false).endpoint());
                return this;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void request(Demand demand) {
            while (executors.size() < demand.target()) {
                var input = requireNonNull(launch)
                        .forExecutor(executors.size() + 1, "localhost", "")
                        .input();
                executors.add(Threads.start("executor", () -> ExecutorMain.run(input)));
            }
        }

        @Override
        public void release(int executor) {}

        @Override
        public void close() {}
    }
}
