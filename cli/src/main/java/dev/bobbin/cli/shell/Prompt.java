package dev.bobbin.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.Bobbin;
import dev.bobbin.common.Installation;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The session on a terminal. */
final class Prompt {
    /** How long an interrupted snippet has to end, before all jobs are cancelled in case it waits for one. */
    private static final Duration INTERRUPT_PATIENCE = Duration.ofMillis(300);

    private final CompletableFuture<Script> script;
    private final CompletableFuture<Bobbin> bobbin;

    private volatile boolean withinLine;

    Prompt(CompletableFuture<Script> script, CompletableFuture<Bobbin> bobbin) {
        this.script = script;
        this.bobbin = bobbin;
    }

    /** Returns at Ctrl-D. */
    void run() throws IOException {
        // Without JLine's handlers, so that a hang-up still ends the JVM.
        var terminal = TerminalBuilder.builder()
                .system(true)
                .provider("ffm")
                .encoding(UTF_8)
                .build();

        var syntax = new JavaLine(script::join);
        var reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(syntax)
                .completer(syntax)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
                .option(LineReader.Option.AUTO_REMOVE_SLASH, false)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ...> ")
                .variable(LineReader.BLINK_MATCHING_PAREN, 0)
                .variable(LineReader.HISTORY_FILE, historyFile().orElse(null))
                .build();
        terminal.handle(Terminal.Signal.INT, _ -> interrupt());
        System.setOut(new PrintStream(new AbovePrompt(System.out, reader), true, UTF_8));
        System.setErr(new PrintStream(new AbovePrompt(System.err, reader), true, UTF_8));
        System.out.println("Bobbin " + Installation.version() + ". Type Java, with `bobbin` ready, or /help.");
        while (true) {
            try {
                if (withinLine) {
                    // The prompt would be drawn over it.
                    System.out.println();
                }
                var text = reader.readLine("bobbin> ");
                var _ = script.join().run(new BufferedReader(new StringReader(text)));
            } catch (UserInterruptException _) {
                // The line is dropped.
            } catch (EndOfFileException | IOError _) {
                return;
            }
        }
    }

    private void interrupt() {
        if (script.isDone()) {
            var control = script.join().evaluator().control;
            control.stop();
            LockSupport.parkNanos(INTERRUPT_PATIENCE.toNanos());
            if (control.isRunning()) {
                var _ = bobbin.thenAccept(Bobbin::cancelAllJobs);
            }
        }
    }

    /** What is typed may hold secrets, so only its owner can enter the directory. */
    private static Optional<Path> historyFile() {
        try {
            Files.createDirectories(Installation.allCaches());
            var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
            return Optional.of(Files.createDirectories(Installation.allCaches().resolve("shell"), ownerOnly)
                    .resolve("history"));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Puts what other threads print above the line that is being edited. */
    private final class AbovePrompt extends OutputStream {
        private final PrintStream original;
        private final LineReader reader;
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();

        AbovePrompt(PrintStream original, LineReader reader) {
            this.original = original;
            this.reader = reader;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            line.write(bytes, offset, length);
            if (!reader.isReading()) {
                withinLine = length > 0 ? bytes[offset + length - 1] != '\n' : withinLine;
                line.writeTo(original);
                original.flush();
                line.reset();
            } else if (length > 0 && bytes[offset + length - 1] == '\n') {
                reader.printAbove(line.toString(UTF_8));
                line.reset();
            }
        }
    }
}
