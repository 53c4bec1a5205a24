package dev.bobbin.executor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bobbin.common.Installation;
import dev.bobbin.common.StartupCache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How to start a JVM that runs one of Bobbin's main classes.
 *
 * @param input the first line of its standard input. Secrets go here, where no other process can list them.
 */
public record JvmLaunch(
        StartupCache cache, List<String> options, Map<String, String> environment, String mainClass, String input) {
    /** Starts it on this machine, from this JVM's installation. */
    public Process start(ProcessBuilder builder, Path temporaryDirectory) throws IOException {
        var all = Stream.concat(Stream.of("-Djava.io.tmpdir=" + temporaryDirectory), options.stream())
                .toList();
        // Ctrl-C reaches every process of the terminal, but is meant for the driver.
        var command = new ArrayList<>(List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "sh"));
        command.addAll(Installation.javaCommand(cache, all));
        command.add(mainClass);
        builder.environment().putAll(environment);
        var process = builder.command(command)
                .redirectInput(ProcessBuilder.Redirect.PIPE)
                .start();
        try (var in = process.getOutputStream()) {
            in.write((input + "\n").getBytes(US_ASCII));
        } catch (IOException _) {
            // It has already exited, and its status says why.
        }
        return process;
    }

    /** In the started JVM, reads what was given as {@link #input}. */
    public static String readInput() throws IOException {
        return new String(System.in.readAllBytes(), US_ASCII);
    }
}
