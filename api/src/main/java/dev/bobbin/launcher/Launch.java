package dev.bobbin.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A submission that is under way or over. */
public final class Launch {
    private static final Pattern SUBMITTED = Pattern.compile("bobbin: Submitted (application_\\d+_\\d+) .*");
    private static final int LAST_LINES = 50;

    /**
     * How it ended.
     *
     * @param exitCode that of {@code bobbin submit}, which is the program's own if it ran
     * @param lastMessages the end of stderr, which says why if it failed
     */
    public record Result(int exitCode, List<String> lastMessages) {
        /** Returns whether the program succeeded or, with {@code --detach}, was submitted. */
        public boolean succeeded() {
            return exitCode == 0;
        }
    }

    private final Process process;
    private final CompletableFuture<Optional<String>> applicationId = new CompletableFuture<>();
    private final CompletableFuture<Result> result;

    Launch(Process process, Consumer<String> stdout, Consumer<String> stderr) {
        this.process = process;
        var last = new ArrayDeque<String>();
        var output = relay(process.inputReader(UTF_8), stdout);
        var messages = relay(process.errorReader(UTF_8), line -> {
            var submitted = SUBMITTED.matcher(line);
            if (submitted.matches()) {
                applicationId.complete(Optional.of(submitted.group(1)));
            }
            last.add(line);
            if (last.size() > LAST_LINES) {
                last.remove();
            }
            stderr.accept(line);
        });
        result = CompletableFuture.allOf(output, messages, process.onExit())
                .whenComplete((_, _) -> applicationId.complete(Optional.empty()))
                .thenApply(_ -> new Result(process.exitValue(), List.copyOf(last)));
    }

    /** Completes once YARN has the application or, empty, when it has ended without one. */
    public CompletableFuture<Optional<String>> applicationId() {
        return applicationId.copy();
    }

    /** Completes when it has ended and all output has been passed on. If a consumer of output threw, so does this. */
    public CompletableFuture<Result> result() {
        return result.copy();
    }

    /** Kills the application, at whatever point it is, and returns at once. */
    public void kill() {
        // Through the handle, which leaves the pipes open for its last words.
        process.toHandle().destroy();
    }

    /** It reads to the end even if the consumer fails, or the process would wait for ever. */
    private static CompletableFuture<Void> relay(BufferedReader lines, Consumer<String> consumer) {
        return CompletableFuture.runAsync(
                () -> {
                    try (lines) {
                        try {
                            lines.lines().forEach(consumer);
                        } finally {
                            lines.transferTo(Writer.nullWriter());
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                Thread.ofPlatform().name("bobbin-launch").daemon()::start);
    }
}
