package dev.bobbin.benchmarks.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What the workloads are, on any engine: their sizes, their checks and how they report. */
public abstract class Workloads {
    /** Starts the line on which a program gives its checksum and its figure. */
    public static final String RESULT = "RESULT ";

    private static final Duration LATENCY_RUN = Duration.ofSeconds(5);

    /** The sum of the squares of the numbers, computed in that many tasks. */
    protected abstract long sumOfSquares(List<Integer> numbers, int tasks);

    /** The same, with a function that captures a mutable object. */
    protected abstract long sumOfSquaresWithState(List<Integer> numbers, int tasks);

    /** Runs {@link #pauseAndIdentify} in that many tasks. */
    protected abstract List<Long> executorProcesses(int tasks);

    protected abstract DataJobs dataJobs();

    /** The arguments are the workload's name, its parameter, and a local file for the result. */
    protected final void run(String[] args) throws IOException {
        report(measure(args[0], args[1]), Path.of(args[2]));
    }

    public static void report(String checksumAndFigure, Path file) throws IOException {
        var result = RESULT + checksumAndFigure;
        System.out.println(result);
        // In cluster mode, Spark does not show a program's output.
        Files.writeString(file, result);
    }

    /** Submits the squaring of each number, with up to 10,000 under way, and returns the error of the sum and the rate. */
    public static String calls(int tasks, IntFunction<Future<Long>> submit) throws IOException {
        var underWay = new ArrayDeque<Future<Long>>();
        long error = 0;
        long start = System.nanoTime();
        try {
            for (int number = 0; number < tasks || !underWay.isEmpty(); ) {
                if (number < tasks && underWay.size() < 10_000) {
                    error -= square(number);
                    underWay.add(submit.apply(number++));
                } else {
                    error += underWay.remove().get();
                }
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new IOException(e);
        }
        return error + " " + tasks / secondsSince(start);
    }

    /** Returns the checksum and the figure, separated by a space. */
    protected String measure(String workload, String parameter) throws IOException {
        if (workload.equals("start")) {
            return sumOfSquares(numbers(100), 4) + " 0";
        }
        var executors = awaitExecutors();
        long start = System.nanoTime();
        return switch (workload) {
            case "tasks", "tasks-with-state" -> {
                int tasks = Integer.parseInt(parameter);
                var numbers = numbers(tasks);
                long sum =
                        workload.equals("tasks") ? sumOfSquares(numbers, tasks) : sumOfSquaresWithState(numbers, tasks);
                double seconds = secondsSince(start);
                // The engines run different numbers of tasks, so each gives its difference from the right sum.
                yield (sum - numbers.stream().mapToLong(Workloads::square).sum()) + " " + tasks / seconds;
            }
            case "latency" -> latency();

            case "idle-memory" ->
                sumOfSquares(numbers(100), 4) + " "
                        + residentMiB(executors.iterator().next());
            default -> dataJobs().run(workload, parameter) + " " + secondsSince(start);
        };
    }

    public static long square(int number) {
        return (long) number * number;
    }

    public static long pauseAndIdentify() throws InterruptedException {
        Thread.sleep(20);
        return ProcessHandle.current().pid();
    }

    protected static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    protected static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    protected final Set<Long> awaitExecutors() {
        var seen = new TreeSet<Long>();
        while (seen.size() < 2) {
            seen.addAll(executorProcesses(2));
        }
        return seen;
    }

    private String latency() {
        var millis = new ArrayList<Double>();
        long wrong = 0;
        for (long begin = System.nanoTime(); System.nanoTime() - begin < LATENCY_RUN.toNanos(); ) {
            int number = millis.size();
            long start = System.nanoTime();
            long sum = sumOfSquares(List.of(number, 1), 2);
            millis.add(secondsSince(start) * 1e3);
            wrong += sum == square(number) + 1 ? 0 : 1;
        }
        Collections.sort(millis);
        return wrong + " " + millis.get(millis.size() / 2);
    }

    private static double residentMiB(long process) throws IOException {
        var ps = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process)).start();
        return Long.parseLong(new String(ps.getInputStream().readAllBytes(), UTF_8).strip()) / 1024.0;
    }
}
