package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A command on a real pseudo-terminal, which {@code script} provides. */
final class PseudoTerminal implements AutoCloseable {
    private final Cli.Run run;
    private int seen;

    PseudoTerminal(Cli cli, String arguments) {
        Cli.needs("script");
        run = cli.with("TERM", "xterm")
                .with("SHELL", "/bin/sh")
                .as("/usr/bin/script")
                .start(
                        "-qefc",
                        "stty rows 50 cols 200; exec " + Cli.INSTALLATION.resolve("bin/bobbin") + " " + arguments,
                        "/dev/null");
    }

    PseudoTerminal press(String keys) throws IOException {
        run.process().getOutputStream().write(keys.getBytes(UTF_8));
        run.process().getOutputStream().flush();
        return this;
    }

    /** Waits for the prompt first. */
    PseudoTerminal type(String line) throws IOException {
        return expect("bobbin> ").press(line + "\r");
    }

    /** Waits for the text, after whatever was last expected. */
    PseudoTerminal expect(String text) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(screen().substring(seen)).contains(text));
        seen = screen().indexOf(text, seen) + text.length();
        return this;
    }

    String screen() {
        try {
            return Files.readString(run.stdout(), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int exitCode() {
        return run.process().onExit().orTimeout(1, TimeUnit.MINUTES).join().exitValue();
    }

    /** As when a window is closed. */
    @Override
    public void close() {
        run.process().destroyForcibly();
    }
}
