package dev.bobbin.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds the command that {@code spark-submit} would run, tuned as far as its settings allow. */
record SparkCommand(Path build, Path hadoopConfiguration) {
    private static final String LOOPBACK = "127.0.0.1";

    Map<String, String> environment() {
        return Map.of(
                "HADOOP_CONF_DIR",
                hadoopConfiguration.toString(),
                "SPARK_HOME",
                home().toString(),
                "SPARK_CONF_DIR",
                home().resolve("conf").toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                LOOPBACK);
    }

    /** Spark's launcher runs here, so its JVM is not counted in Spark's time. */
    List<String> submit(List<String> flags, boolean shuffles) throws IOException, InterruptedException {
        Files.writeString(home().resolve("RELEASE"), "");
        Files.writeString(Files.createDirectories(home().resolve("conf")).resolve("log4j2.properties"), """
                rootLogger.level = warn
                rootLogger.appenderRef.console.ref = console
                appender.console.type = Console
                appender.console.name = console
                appender.console.target = SYSTEM_ERR
                """);
        var command = new ArrayList<>(List.of(
                Installation.javaExecutable(),
                "-cp",
                home() + "/jars/*",
                "org.apache.spark.launcher.Main",
                "org.apache.spark.deploy.SparkSubmit"));
        command.addAll(flags);
        tuning(shuffles).forEach((key, value) -> command.addAll(List.of("--conf", "spark." + key + "=" + value)));
        command.addAll(List.of(
                "--class",
                "dev.bobbin.benchmarks.spark.SparkWorkloads",
                build.resolve("workloads.jar").toString()));

        var launcher = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        launcher.environment().putAll(environment());
        var process = launcher.start();
        var printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("Spark's launcher failed");
        }
        // A line with one NUL, and then the words, each ended by another.
        return List.of(printed.substring(printed.indexOf("\0\n") + 2, printed.length() - 1)
                .split("\0", -1));
    }

    private Map<String, String> tuning(boolean shuffles) {
        var tuning = new TreeMap<>(Map.of(
                "yarn.jars", "local:" + home() + "/jars/*",
                "ui.enabled", "false",
                // Kryo is quicker for data, but setting it up for each slice of `parallelize` slows small tasks
                // severalfold.
                "serializer", "org.apache.spark.serializer." + (shuffles ? "KryoSerializer" : "JavaSerializer"),
                "locality.wait", "0",
                "yarn.report.interval", "100ms",
                "yarn.clientLaunchMonitorInterval", "100ms",
                "sql.shuffle.partitions", "8"));
        // The inputs are made by arithmetic that overflows.
        tuning.put("sql.ansi.enabled", "false");
        for (var environment : List.of("executorEnv.", "yarn.appMasterEnv.")) {
            tuning.put(environment + "JAVA_HOME", System.getProperty("java.home"));
            tuning.put(environment + "SPARK_LOCAL_IP", LOOPBACK);
        }
        return tuning;
    }

    private Path home() {
        return build.resolve("spark");
    }
}
