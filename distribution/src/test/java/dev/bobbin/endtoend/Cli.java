package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.common.Scratch;
import dev.bobbin.programs.Survey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The built {@code bobbin} command, run as a user would run it. */
final class Cli {
    static final Path INSTALLATION = Path.of("target/bobbin").toAbsolutePath();
    static final Path WORD_COUNT = INSTALLATION.resolve("examples/WordCount.java");
    /** Short, since a container's paths grow long. */
    static final Path WORK = createWork();
    /** The client's temporary directory, which every run must leave empty. */
    static final Path TEMPORARY = WORK.resolve("tmp");
    /** The test programs. */
    static final Path PROGRAMS = WORK.resolve("the programs.jar");

    static final Duration PATIENCE = Duration.ofMinutes(2);

    record Result(int exitCode, String stdout, String stderr) {
        Result succeeded() {
            assertThat(exitCode).as("exit code, with stderr:%n%s", stderr).isZero();
            return this;
        }

        /** It failed with one message of Bobbin's, before anything ran. */
        void refused(String... reasons) {
            assertThat(stderr).startsWith("bobbin: ").contains(reasons).doesNotContain("\tat ", "Submitted");
            assertThat(exitCode).isOne();
            assertThat(stdout).isEmpty();
        }
    }

    /** A command under way. */
    record Run(Process process, Path stdout, Path stderr) {
        void awaitOutput(Path stream, String text) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(20))
                    .untilAsserted(() -> assertThat(stream).content(UTF_8).contains(text));
        }

        void signal(String name) throws IOException {
            assertThat(new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
        }

        Run fed(String input) {
            try (var in = process.outputWriter(UTF_8)) {
                in.write(input);
            } catch (IOException _) {
                // It has ended without reading.
            }
            return this;
        }

        Result result() {
            try {
                if (!process.waitFor(PATIENCE)) {
                    process.destroy();
                    throw new AssertionError("It did not end. Its stderr:\n" + Files.readString(stderr));
                }
                // The JVM announces the option that gives it the test's temporary directory.
                return new Result(
                        process.exitValue(),
                        Files.readString(stdout),
                        Files.readString(stderr).replaceAll("(?m)^(NOTE: )?Picked up .*\n", ""));
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static {
        try {
            Files.createDirectory(TEMPORARY);
            packPrograms();
            // Now, or the first job would start the training in the background.
            new Cli().run("warm-up").succeeded();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final Map<String, String> environment = new HashMap<>(Map.of(
            "BOBBIN_CACHE_DIR",
            WORK.resolve("cache").toString(),
            "JAVA_HOME",
            System.getProperty("java.home"),
            "JDK_JAVA_OPTIONS",
            "-Djava.io.tmpdir=" + TEMPORARY));

    private String script = "bin/bobbin";

    Cli as(String otherScript) {
        script = otherScript;
        return this;
    }

    Map<String, String> environment() {
        return environment;
    }

    Cli with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** Each word may be text, a path, or a list of those. */
    Run start(Object... words) {
        try {
            // A build that runs in the background ignores SIGINT, and its children would too.
            var command = new ArrayList<>(List.of(
                    "env", "--default-signal", INSTALLATION.resolve(script).toString()));
            for (var word : words) {
                (word instanceof List<?> list ? list : List.of(word)).forEach(part -> command.add(part.toString()));
            }
            var stdout = Files.createTempFile(WORK, "stdout", "");
            var stderr = Files.createTempFile(WORK, "stderr", "");
            var builder =
                    new ProcessBuilder(command).redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
            builder.environment()
                    .keySet()
                    .removeIf(name -> name.matches("(HADOOP|YARN|SPARK|PYSPARK|BOBBIN|KRB5).*|MASTER|DEPLOY_MODE"));
            builder.environment().putAll(environment);
            return new Run(builder.start(), stdout, stderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Result run(Object... words) {
        return start(words).result();
    }

    /** Skips the test on a machine without the program. {@code .ci/run} installs them all. */
    static void needs(String program) {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                Stream.of(System.getenv("PATH").split(":", -1))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program))),
                program + " is not installed");
    }

    static List<Object> program(Class<?> main) {
        return List.of("--class", main.getName(), PROGRAMS);
    }

    private static Path createWork() {
        try {
            var work = Files.createTempDirectory("bobbin-test").toRealPath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                SharedCluster.stopIfStarted();
                Scratch.delete(work);
            }));
            return work;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void packPrograms() throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Survey.class.getName());
        var classes = Path.of("target/test-classes");
        try (var jar = new JarOutputStream(Files.newOutputStream(PROGRAMS), manifest);
                var files = Files.list(classes.resolve("dev/bobbin/programs"))) {
            for (var file : files.toList()) {
                jar.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                Files.copy(file, jar);
            }
        }
    }
}
