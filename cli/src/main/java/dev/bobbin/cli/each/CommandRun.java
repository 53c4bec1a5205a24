package dev.bobbin.cli.each;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Bobbin;
import dev.bobbin.RemoteExecutorService;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * One run of a command, on an executor.
 *
 * @param anyShipped the name of a shipped file, beside which it is to run, or empty
 */
record CommandRun(List<String> command, String anyShipped, long timeoutMillis) {
    private static final long LARGEST_OUTPUT = 64 << 20;
    private static final long LONGEST_POLL_MILLIS = 32;
    private static final String THIS_PROCESS = UUID.randomUUID() + "-";
    private static final AtomicLong RUNS = new AtomicLong();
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

    /** As a lambda that holds only strings and numbers, which is the cheapest task to send. */
    RemoteExecutorService.Task<Result> asTask() {
        var words = String.join("\0", command);
        var shipped = anyShipped;
        long timeout = timeoutMillis;
        return () -> new CommandRun(List.of(words.split("\0", -1)), shipped, timeout).run();
    }

    private Result run() throws IOException, InterruptedException {
        var builder = new ProcessBuilder(command).redirectInput(NO_INPUT);
        var mark = THIS_PROCESS + RUNS.incrementAndGet();
        builder.environment().put(MARK, mark);
        if (!anyShipped.isEmpty()) {
            builder.directory(
                    requireNonNull(Bobbin.file(anyShipped).getParent()).toFile());
        }
        var host = requireNonNullElse(System.getenv("NM_HOST"), "localhost");
        long startMillis = System.currentTimeMillis();
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            var reason = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage())
                    .replaceAll(".*\\((.*)\\).*", "$1")
                    .strip();
            return new Result(
                    NOT_FOUND,
                    "cannot be started: " + reason + remedy(),
                    host,
                    startMillis,
                    0,
                    new byte[0],
                    new byte[0]);
        }
        var stdout = new ByteArrayOutputStream();
        var stderr = new ByteArrayOutputStream();
        var problem = "was interrupted";
        try {
            problem = follow(process, stdout, stderr);
        } finally {
            if (!problem.isEmpty()) {
                killTree(process, MARK + "=" + mark + "\0");
            }
        }
        return new Result(
                process.waitFor(),
                problem,
                host,
                startMillis,
                System.currentTimeMillis() - startMillis,
                stdout.toByteArray(),
                stderr.toByteArray());
    }

    /** Returns the problem. It never blocks in a read, since a child that was left behind may hold the pipes open. */
    private String follow(Process process, ByteArrayOutputStream stdout, ByteArrayOutputStream stderr)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        for (long pause = 2; ; ) {
            boolean ended = process.waitFor(pause, TimeUnit.MILLISECONDS);
            int moved = drain(process.getInputStream(), stdout) + drain(process.getErrorStream(), stderr);
            if (stdout.size() + stderr.size() > LARGEST_OUTPUT) {
                stdout.reset();
                stderr.reset();
                return "printed over 64 MiB; have it write a file";
            }
            if (ended && moved == 0) {
                return "";
            }
            if (!ended && (System.nanoTime() - start) / 1_000_000 >= timeoutMillis) {
                return "timed out";
            }
            pause = moved > 0 ? 0 : Math.clamp(2 * pause, 1, LONGEST_POLL_MILLIS);
        }
    }

    private static int drain(InputStream pipe, OutputStream out) throws IOException {
        byte[] bytes = pipe.readNBytes(pipe.available());
        out.write(bytes);
        return bytes.length;
    }

    private String remedy() {
        return command.getFirst().contains(" ")
                ? ". No shell splits it; for one, write sh -c '... \"$1\"' sh {}"
                : ". Install it on the nodes, or ship it with --files and run it as ./NAME";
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
