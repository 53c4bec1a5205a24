package dev.bobbin.cli.each;

import dev.bobbin.common.Console;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.settings.Words;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Prints each command's output in one piece, logs its end, and sums up. */
final class Report implements AutoCloseable {
    /** How far the reading may run ahead of the printing. */
    private static final int WINDOW = 10_000;
    /** A larger output waits for its turn on disk. */
    private static final int LARGEST_HELD = 8 << 10;

    private static final int FAILURES_SHOWN = 10;
    private static final int BROKEN_PIPE = 128 + 13;

    private record Ended(long line, List<String> command, CommandRun.Result result, Output stdout, Output stderr) {}

    private interface Output {
        void printTo(PrintStream stream) throws IOException;
    }

    private final boolean keepOrder;
    private final JobLog log;
    private final Scratch scratch = Scratch.inTemporaryDirectory();
    private final Semaphore window = new Semaphore(WINDOW);
    /** So that a slow reader of stdout makes outputs wait on disk, and not in the threads that bring them. */
    private final ExecutorService printer = java.util.concurrent.Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("bobbin-printer").daemon().factory());

    private long expected;
    private long skipped;

    // Guarded by `this`.
    private final Map<Long, Ended> waiting = new HashMap<>();
    private final SortedMap<Long, String> firstFailures = new TreeMap<>();
    private long printed;
    private long failures;

    Report(boolean keepOrder, JobLog log) {
        this.keepOrder = keepOrder;
        this.log = log;
    }

    void skip() {
        skipped++;
    }

    /** Waits for room, and returns where the command's result is to go. */
    Consumer<CommandRun.Result> expect(long line, List<String> command) throws InterruptedException {
        window.acquire();
        long position = expected++;
        return result -> orExit(() -> {
            var ended = new Ended(line, command, result.withoutOutput(), hold(result.stdout()), hold(result.stderr()));
            printer.execute(() -> orExit(() -> printInTurn(position, ended)));
        });
    }

    /** Returns the exit status. */
    int awaitAll() throws InterruptedException {
        window.acquire(WINDOW);
        synchronized (this) {
            if (skipped > 0) {
                Console.say("Skipped %,d commands that had succeeded.".formatted(skipped));
            }
            if (failures > 0) {
                Console.say("%,d of %,d commands failed:\n%s%s"
                        .formatted(
                                failures,
                                expected,
                                String.join("\n", firstFailures.values()),
                                failures > FAILURES_SHOWN ? "\n  ..." : ""));
            }
            return failures == 0 ? 0 : 1;
        }
    }

    @Override
    public void close() {
        scratch.close();
    }

    private Output hold(byte[] bytes) throws IOException {
        if (bytes.length <= LARGEST_HELD) {
            return stream -> stream.writeBytes(bytes);
        }
        var file = Files.write(scratch.newFile("output"), bytes);
        return stream -> {
            Files.copy(file, stream);
            Files.delete(file);
        };
    }

    private interface Step {
        void run() throws IOException;
    }

    private static void orExit(Step step) {
        try {
            step.run();
        } catch (IOException e) {
            Console.say("Cannot go on: " + e.getMessage());
            System.exit(1);
        }
    }

    private synchronized void printInTurn(long position, Ended ended) throws IOException {
        waiting.put(keepOrder ? position : printed, ended);
        for (var next = waiting.remove(printed); next != null; next = waiting.remove(printed)) {
            print(next);
            printed++;
            window.release();
        }
    }

    private void print(Ended ended) throws IOException {
        ended.stdout().printTo(System.out);
        if (System.out.checkError()) {
            System.exit(BROKEN_PIPE);
        }
        ended.stderr().printTo(System.err);
        var result = ended.result();
        log.record(ended.line(), ended.command(), result);
        if (!result.succeeded()) {
            failures++;
            var problem = result.problem().isEmpty() ? "exited with status " + result.status() : result.problem();
            firstFailures.put(
                    ended.line(),
                    "  line %d%s: %s: %s"
                            .formatted(
                                    ended.line(),
                                    result.host().isEmpty() ? "" : " on " + result.host(),
                                    Words.join(ended.command()),
                                    problem));
            if (firstFailures.size() > FAILURES_SHOWN) {
                firstFailures.pollLastEntry();
            }
        }
    }
}
