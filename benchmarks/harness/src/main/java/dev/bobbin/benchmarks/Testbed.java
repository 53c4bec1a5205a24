package dev.bobbin.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.benchmarks.workload.BobbinWorkloads;
import dev.bobbin.benchmarks.workload.SchedulerScale;
import dev.bobbin.benchmarks.workload.Workloads;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mini cluster in a temporary directory, and the running of one workload on it. */
final class Testbed implements AutoCloseable {
    record Result(long checksum, double figure) {}

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path directory = Files.createTempDirectory("bobbin-benchmark");
    private final Path cluster = directory.resolve("cluster");
    private final Path log = directory.resolve("last-run.log");
    private final String bobbin;
    private final String workloads;
    private final SparkCommand spark;
    private final Path hazelcast;
    private @Nullable Boolean schedulesOnHeartbeats;

    Testbed(Path checkout) throws IOException {
        hazelcast = checkout.resolve("benchmarks/hazelcast/target");
        spark = new SparkCommand(checkout.resolve("benchmarks/spark/target"), cluster.resolve("conf"));
        bobbin = checkout.resolve("distribution/target/bobbin/bin/bobbin").toString();
        workloads = checkout.resolve("benchmarks/harness/target/benchmarks.jar").toString();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    void prepare(boolean onHeartbeats, boolean trained) throws IOException, InterruptedException {
        if (!Boolean.valueOf(onHeartbeats).equals(schedulesOnHeartbeats)) {
            stopCluster();
            schedulesOnHeartbeats = onHeartbeats;
            finish(start(List.of(
                    bobbin,
                    "minicluster",
                    "start",
                    cluster.toString(),
                    "-Ddfs.blocksize=" + (32 << 20),
                    "-Dyarn.scheduler.capacity.schedule-asynchronously.enable=" + !onHeartbeats)));
        }
        if (trained) {
            awaitTraining();
        }
    }

    void awaitTraining() throws IOException, InterruptedException {
        finish(start(List.of(bobbin, "warm-up")));
    }

    void put(String name, Content content) throws IOException, InterruptedException {
        var process = start(List.of(bobbin, "minicluster", "dfs", cluster.toString(), "-put", "-f", "-", name));
        content.writeTo(process.getOutputStream());
        finish(process);
    }

    Path noise(int length, long seed) throws IOException {
        var bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return Files.write(directory.resolve("noise"), bytes);
    }

    List<String> bobbin(String subcommand, List<String> flags) {
        return Stream.concat(Stream.of(bobbin, subcommand), flags.stream()).toList();
    }

    Result run(Row.Engine engine, Row row, String parameter) throws IOException, InterruptedException {
        var resultFile = directory.resolve("result");
        Files.deleteIfExists(resultFile);
        var command = new ArrayList<>(commandFor(engine, row));
        command.addAll(List.of(
                engine == Row.Engine.SPARK_SQL ? "sql-" + row.workload() : row.workload(),
                parameter,
                resultFile.toString()));
        awaitNoContainers();

        long start = System.nanoTime();
        long resultAt = 0;
        var process = start(command);
        try (var lines = process.inputReader(UTF_8)) {
            for (var line = lines.readLine(); line != null; line = lines.readLine()) {
                resultAt = line.startsWith(Workloads.RESULT) ? System.nanoTime() : resultAt;
            }
        }
        finish(process);
        long exitAt = System.nanoTime();

        var reported = Files.readString(resultFile).split(" ", -1);
        double figure = switch (row.figure()) {
            case SECONDS_TO_RESULT -> (resultAt - start) / 1e9;
            case SECONDS_TO_EXIT -> (exitAt - start) / 1e9;
            default -> Double.parseDouble(reported[2]);
        };
        return new Result(Long.parseLong(reported[1]), figure);
    }

    @Override
    public synchronized void close() {
        try {
            stopCluster();
            Scratch.delete(directory);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Could not stop the mini cluster in " + cluster, e);
        }
    }

    private List<String> commandFor(Row.Engine engine, Row row) throws IOException, InterruptedException {
        return switch (engine) {
            case BOBBIN ->
                Stream.of(
                                List.of(bobbin, "submit"),
                                row.flags(),
                                List.of("--class", BobbinWorkloads.class.getName(), workloads))
                        .flatMap(List::stream)
                        .toList();
            case SPARK, SPARK_SQL -> spark.submit(row.flags(), row.movesData());
            case HAZELCAST ->
                List.of(
                        Installation.javaExecutable(),
                        "-XX:+UseParallelGC",
                        "-cp",
                        hazelcast + "/calls.jar:" + hazelcast + "/lib/*",
                        "dev.bobbin.benchmarks.hazelcast.HazelcastCalls");
            case XARGS -> throw new IllegalArgumentException("xargs runs no program of ours");
            case SIMULATOR ->
                List.of(
                        Installation.javaExecutable(),
                        "-Xmx512m",
                        "-XX:+UseParallelGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SchedulerScale.class.getName());
        };
    }

    /** The containers of one run take a moment to go, and would slow the next. */
    void awaitNoContainers() throws IOException, InterruptedException {
        var id = Files.readString(cluster.resolve("minicluster.pid")).split(" ", -1)[0];
        do {
            // Also lets the NodeManagers finish cleaning up.
            Thread.sleep(1500);
        } while (ProcessHandle.of(Long.parseLong(id))
                .orElseThrow()
                .children()
                .findAny()
                .isPresent());
    }

    private void stopCluster() throws IOException, InterruptedException {
        if (schedulesOnHeartbeats != null) {
            schedulesOnHeartbeats = null;
            finish(start(List.of(bobbin, "minicluster", "stop", cluster.toString())));
        }
    }

    Process start(List<String> command) throws IOException {
        var builder = new ProcessBuilder(command).directory(directory.toFile()).redirectError(log.toFile());
        builder.environment().put("HADOOP_CONF_DIR", cluster.resolve("conf").toString());
        builder.environment().put("BOBBIN_CACHE_DIR", directory.resolve("cache").toString());
        builder.environment().putAll(spark.environment());
        return builder.start();
    }

    void finish(Process process) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new IOException("A command failed:\n" + Files.readString(log));
        }
    }
}
