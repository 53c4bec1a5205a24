package dev.bobbin.cli.minicluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** Starts, stops and uses a mini cluster that lives in one directory. */
public final class MiniClusterCommand {
    private static final Duration START_PATIENCE = Duration.ofMinutes(3);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

    private final Path directory;
    /** Holds the process's id and start time. That it exists also marks the directory as a mini cluster's. */
    private final Path processFile;

    private final Path log;

    private MiniClusterCommand(Path directory) {
        this.directory = directory.toAbsolutePath().normalize();
        this.processFile = this.directory.resolve("minicluster.pid");
        this.log = this.directory.resolve("minicluster.log");
    }

    public static void run(List<String> arguments) throws IOException, InterruptedException {
        if (arguments.size() >= 2 && arguments.getFirst().equals("dfs")) {
            System.exit(new MiniClusterCommand(Path.of(arguments.get(1))).dfs(arguments.subList(2, arguments.size())));
        }
        var parsed = Arguments.parse(spec(), arguments).orElse(null);
        if (parsed == null) {
            return;
        }
        var words = Arguments.wordsOf(parsed);
        if (words.size() != 2 || !List.of("start", "stop").contains(words.getFirst())) {
            throw new BobbinException(
                    "Give start, stop or dfs, and a directory. `bobbin minicluster --help` says more.");
        }
        var cluster = new MiniClusterCommand(Path.of(words.getLast()));
        if (words.getFirst().equals("stop")) {
            cluster.stop();
        } else {
            var settings = new ArrayList<>(List.of(parsed.matchedOptionValue("-D", new String[0])));
            if (parsed.hasMatchedOption("--kerberos")) {
                settings.add("hadoop.security.authentication=kerberos");
            }
            cluster.start(parsed.matchedOptionValue("--nodes", 2), settings);
        }
    }

    public static CommandSpec spec() {
        var spec = Arguments.command(
                "minicluster",
                "",
                "Runs real YARN and HDFS in the background, on loopback.",
                "Once it has started, DIR/conf serves as HADOOP_CONF_DIR. `dfs` takes the arguments of `hdfs dfs`.");
        spec.usageMessage()
                .customSynopsis(
                        "bobbin minicluster start DIR [OPTION...]",
                        "       bobbin minicluster stop DIR",
                        "       bobbin minicluster dfs DIR ARGUMENT...");
        return spec.addOption(Arguments.option("N", int.class, "How many nodes of 8 GiB (2).", "--nodes")
                        .build())
                .addOption(
                        Arguments.flag("Secure it, with a KDC of its own. DIR/conf then has user.keytab.", "--kerberos")
                                .build())
                .addOption(Arguments.option("KEY=VALUE", String[].class, "A Hadoop setting.", "-D")
                        .build());
    }

    private void start(int nodes, List<String> hadoopSettings) throws IOException, InterruptedException {
        requireStartable(nodes, hadoopSettings);
        Files.createDirectories(directory);
        var configuration = directory.resolve("conf");
        Scratch.delete(configuration);

        // Ignored signals stay ignored, so the cluster outlives a Ctrl-C in this terminal, and the terminal itself.
        var command = new ArrayList<>(List.of("sh", "-c", "trap '' INT HUP; exec \"$@\"", "sh"));
        command.addAll(javaCommand(
                "warn", "dev.bobbin.minicluster.MiniClusterMain", directory.toString(), Integer.toString(nodes)));
        command.addAll(hadoopSettings);
        var process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Files.writeString(processFile, identify(process.toHandle()));

        long deadline = System.nanoTime() + START_PATIENCE.toNanos();
        while (!Files.exists(configuration)) {
            if (process.waitFor(Duration.ofMillis(50)) || System.nanoTime() - deadline > 0) {
                end(process.toHandle());
                throw new BobbinException(
                        "The mini cluster did not start. %s\nThe rest is in %s.".formatted(lastLineOfLog(), log));
            }
        }
        Console.say("The mini cluster is ready. To use it: export HADOOP_CONF_DIR='"
                + configuration.toString().replace("'", "'\\''") + "'");
    }

    private void requireStartable(int nodes, List<String> hadoopSettings) throws IOException {
        if (nodes < 1) {
            throw new BobbinException("--nodes is " + nodes + ", but it must be at least 1.");
        }
        hadoopSettings.stream()
                .filter(setting -> setting.indexOf('=') < 1)
                .findFirst()
                .ifPresent(setting -> {
                    throw new BobbinException("-D takes KEY=VALUE, but was given '" + setting + "'.");
                });
        // YARN writes its directories into shell scripts, lists and URIs without quoting them.
        if (!directory.toString().matches("[\\w./+@=-]+")) {
            throw new BobbinException("YARN cannot work in " + directory
                    + ". Choose a path of letters, digits, dots, dashes and underscores.");
        }
        if (running().isPresent()) {
            throw new BobbinException(
                    "A mini cluster is already running in %s. Stop it with `bobbin minicluster stop %<s`."
                            .formatted(directory));
        }
        if (!Files.exists(processFile)
                && Stream.of("conf", "hdfs", "yarn").map(directory::resolve).anyMatch(Files::exists)) {
            throw new BobbinException(
                    directory + " has a conf, hdfs or yarn that is not a mini cluster's. Choose a new directory.");
        }
    }

    private void stop() throws IOException {
        if (!Files.exists(processFile)) {
            throw new BobbinException("No mini cluster was started in " + directory + ".");
        }
        running().ifPresentOrElse(MiniClusterCommand::end, () -> Console.say("The mini cluster was not running."));
    }

    private int dfs(List<String> arguments) throws IOException, InterruptedException {
        if (running().isEmpty()) {
            throw new BobbinException("No mini cluster is running in %s. Start one with `bobbin minicluster start %<s`."
                    .formatted(directory));
        }
        var command = new ArrayList<>(javaCommand("error", "org.apache.hadoop.fs.FsShell"));
        command.addAll(arguments);
        var shell = new ProcessBuilder(command).inheritIO();
        var keytab = directory.resolve("conf/user.keytab");
        if (Files.exists(keytab)) {
            command.add(1, "-Djava.security.krb5.conf=" + directory.resolve("conf/krb5.conf"));
            shell.environment().put("KRB5PRINCIPAL", System.getProperty("user.name"));
            shell.environment().put("KRB5KEYTAB", keytab.toString());
        }
        return shell.start().waitFor();
    }

    private List<String> javaCommand(String logLevel, String... mainAndArguments) {
        var installation = Installation.require("The mini cluster");
        var command = new ArrayList<>(List.of(
                Installation.javaExecutable(),
                "@" + installation.jvmOptions(),
                "-Xmx2g",
                "-XX:+UseParallelGC",
                "-Djava.net.preferIPv4Stack=true",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=" + logLevel,
                "-cp",
                directory.resolve("conf") + File.pathSeparator
                        + installation.lib().resolve("minicluster") + "/*"));
        command.addAll(List.of(mainAndArguments));
        return command;
    }

    /** Containers are in sessions of their own, and would otherwise outlive the cluster. */
    private static void end(ProcessHandle cluster) {
        var containers = cluster.descendants().toList();
        cluster.destroy();
        cluster.onExit()
                .completeOnTimeout(cluster, STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
        containers.forEach(ProcessHandle::destroyForcibly);
    }

    private Optional<ProcessHandle> running() throws IOException {
        var recorded = Files.exists(processFile) ? Files.readString(processFile).strip() : "";
        if (!recorded.matches("\\d+ \\d+")) {
            return Optional.empty();
        }
        // Process ids are reused. The start time is worked out from the clock, which may have been adjusted a little.
        long started = Long.parseLong(recorded.substring(recorded.indexOf(' ') + 1));
        return ProcessHandle.of(Long.parseLong(recorded.substring(0, recorded.indexOf(' '))))
                .filter(process ->
                        process.info().command().isPresent() && Math.abs(startSecond(process) - started) < 60);
    }

    private static String identify(ProcessHandle process) {
        return process.pid() + " " + startSecond(process) + "\n";
    }

    private static long startSecond(ProcessHandle process) {
        return process.info().startInstant().orElse(Instant.EPOCH).getEpochSecond();
    }

    private String lastLineOfLog() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8)
                .lines()
                .reduce((_, later) -> later)
                .orElse("");
    }
}
