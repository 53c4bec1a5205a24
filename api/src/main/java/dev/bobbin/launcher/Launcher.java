package dev.bobbin.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Submits applications for a program such as a scheduler or a service. Each runs {@code bobbin submit} in a process of
 * its own, so nothing that it does can end or disturb the caller's JVM.
 *
 * {@snippet :
 * var launch = Launcher.at(Path.of("/opt/bobbin"))
 *         .withEnvironment("HADOOP_CONF_DIR", "/etc/hadoop/conf")
 *         .submit("--master", "yarn", "--deploy-mode", "cluster", "job.jar", "in/", "out/");
 * launch.applicationId().join().ifPresent(id -> System.out.println("Following " + id));
 * Launch.Result result = launch.result().join();
 * }
 *
 * <p>A launcher is immutable, and may be used for any number of applications.
 */
public final class Launcher {
    private final Path home;
    private final Map<String, String> environment;
    private final Consumer<String> stdout;
    private final Consumer<String> stderr;

    private Launcher(Path home, Map<String, String> environment, Consumer<String> stdout, Consumer<String> stderr) {
        this.home = home;
        this.environment = environment;
        this.stdout = stdout;
        this.stderr = stderr;
    }

    /** Returns a launcher for the installation in this directory, which passes output on to this JVM's own streams. */
    public static Launcher at(Path home) {
        return new Launcher(home, Map.of(), System.out::println, System.err::println);
    }

    /** Returns one that also sets a variable, such as {@code HADOOP_CONF_DIR} or {@code JAVA_HOME}. */
    public Launcher withEnvironment(String variable, String value) {
        var more = new HashMap<>(environment);
        more.put(variable, value);
        return new Launcher(home, more, stdout, stderr);
    }

    /** Returns one that gives each line of the program's output, and each of Bobbin's messages, to these. */
    public Launcher withOutput(Consumer<String> stdoutLines, Consumer<String> stderrLines) {
        return new Launcher(home, environment, stdoutLines, stderrLines);
    }

    /** As {@link #submit(List)}. */
    public Launch submit(String... arguments) throws IOException {
        return submit(List.of(arguments));
    }

    /**
     * Starts a submission and returns at once.
     *
     * @param arguments those of {@code bobbin submit}
     * @throws IOException if there is no installation in the directory
     */
    public Launch submit(List<String> arguments) throws IOException {
        var builder = new ProcessBuilder(home.resolve("bin/bobbin").toString(), "submit");
        builder.command().addAll(arguments);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        var process = builder.start();
        process.getOutputStream().close();
        return new Launch(process, stdout, stderr);
    }
}
