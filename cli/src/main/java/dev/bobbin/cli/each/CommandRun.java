package dev.bobbin.cli.each;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Bobbin;
import dev.bobbin.TaskContext;
import dev.bobbin.engine.plan.TaskScope;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * One run of a command, on an executor.
 *
 * @param anyShipped the name of a shipped file, beside which it is to run, or empty
 */
record CommandRun(List<String> command, String anyShipped, long timeoutMillis)
        implements Callable<CommandRun.Result>, Serializable {
    private static final long LARGEST_OUTPUT = 64 << 20;
    private static final long POLL_MILLIS = 200;
    /** Every process that the command starts inherits it, even one that leaves its parent. */
    private static final String MARK = "BOBBIN_COMMAND_ID";

    private static final File NO_INPUT = new File("/dev/null");
    private static final int NOT_FOUND = 127;

    /** The problem is empty if it ran to its end, whatever its status. */
    record Result(
            int status, String problem, String host, long startMillis, long millis, byte[] stdout, byte[] stderr) {
        static Result unknown(String problem) {
            return new Result(-1, problem, "", System.currentTimeMillis(), 0, new byte[0], new byte[0]);
        }

        Result withoutOutput() {
            return new Result(status, problem, host, startMillis, millis, new byte[0], new byte[0]);
        }

        boolean succeeded() {
            return status == 0 && problem.isEmpty();
        }
    }

    @Override
    public Result call() throws IOException, InterruptedException {
        var task = (TaskScope) TaskContext.current();
        var stdout = task.scratch().newFile("stdout").toFile();
        var stderr = task.scratch().newFile("stderr").toFile();
        try {
            var builder = new ProcessBuilder(command)
                    .redirectInput(NO_INPUT)
                    .redirectOutput(stdout)
                    .redirectError(stderr);
            builder.environment().put(MARK, stdout.toString());
            if (!anyShipped.isEmpty()) {
                builder.directory(
                        requireNonNull(Bobbin.file(anyShipped).getParent()).toFile());
            }
            return run(builder, stdout, stderr);
        } finally {
            stdout.delete();
            stderr.delete();
        }
    }

    private Result run(ProcessBuilder builder, File stdout, File stderr) throws IOException, InterruptedException {
        var host = requireNonNullElse(System.getenv("NM_HOST"), "localhost");
        long startMillis = System.currentTimeMillis();
        long start = System.nanoTime();
        LongSupplier elapsed = () -> (System.nanoTime() - start) / 1_000_000;
        BooleanSupplier tooLarge = () -> stdout.length() + stderr.length() > LARGEST_OUTPUT;
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            var reason = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage())
                    .replaceAll(".*\\((.*)\\).*", "$1");
            return new Result(
                    NOT_FOUND, "cannot be started: " + reason, host, startMillis, 0, new byte[0], new byte[0]);
        }
        boolean ended = false;
        try {
            while (!ended && elapsed.getAsLong() < timeoutMillis && !tooLarge.getAsBoolean()) {
                ended = process.waitFor(
                        Math.min(POLL_MILLIS, timeoutMillis - elapsed.getAsLong()), TimeUnit.MILLISECONDS);
            }
        } finally {
            if (!ended) {
                killTree(process, MARK + "=" + stdout + "\0");
            }
        }
        if (tooLarge.getAsBoolean()) {
            return new Result(
                    process.waitFor(),
                    "printed over 64 MiB; have it write a file",
                    host,
                    startMillis,
                    elapsed.getAsLong(),
                    new byte[0],
                    new byte[0]);
        }
        return new Result(
                process.waitFor(),
                ended ? "" : "timed out",
                host,
                startMillis,
                elapsed.getAsLong(),
                Files.readAllBytes(stdout.toPath()),
                Files.readAllBytes(stderr.toPath()));
    }

    /** Until none is left, since one may fork as it is being killed. */
    private static void killTree(Process process, String mark) {
        var doomed = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        for (int round = 0; round < 100 && !doomed.isEmpty(); round++) {
            doomed.forEach(ProcessHandle::destroyForcibly);
            doomed = ProcessHandle.allProcesses()
                    .filter(other -> environmentOf(other).contains(mark))
                    .toList();
        }
    }

    private static String environmentOf(ProcessHandle process) {
        try (var in = new FileInputStream("/proc/" + process.pid() + "/environ")) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException _) {
            // It is gone, or another user's.
            return "";
        }
    }
}
