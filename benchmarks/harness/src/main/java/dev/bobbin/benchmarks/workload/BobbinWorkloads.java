package dev.bobbin.benchmarks.workload;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** The workloads on Bobbin, with those that only Bobbin runs. */
public final class BobbinWorkloads extends Workloads {
    private static final int CORES = 2;

    private final Bobbin bobbin;

    private BobbinWorkloads(Bobbin bobbin) {
        this.bobbin = bobbin;
    }

    public static void main(String[] args) throws IOException {
        try (var bobbin = Bobbin.start()) {
            new BobbinWorkloads(bobbin).run(args);
        }
    }

    @Override
    protected String measure(String workload, String parameter) throws IOException {
        return switch (workload) {
            case "executor-service" -> {
                awaitExecutors();
                var service = bobbin.executorService();
                yield calls(Integer.parseInt(parameter), number -> service.submit(() -> square(number)));
            }
            case "mixed" -> mixedTasks(Long.parseLong(parameter));
            case "many-jobs" -> heapGrowth(Integer.parseInt(parameter));
            default -> super.measure(workload, parameter);
        };
    }

    @Override
    protected long sumOfSquares(List<Integer> numbers, int tasks) {
        return bobbin.parallelize(numbers, tasks).map(Workloads::square).reduce(Long::sum);
    }

    @Override
    protected long sumOfSquaresWithState(List<Integer> numbers, int tasks) {
        long[] calls = {0};
        return bobbin.parallelize(numbers, tasks)
                .map(number -> square(number) + calls[0]++)
                .reduce(Long::sum);
    }

    @Override
    protected List<Long> executorProcesses(int tasks) {
        return bobbin.parallelize(numbers(tasks), tasks)
                .map(_ -> pauseAndIdentify())
                .collect();
    }

    @Override
    protected DataJobs dataJobs() {
        return new BobbinJobs(bobbin);
    }

    /** How much longer than its ideal a stage takes whose tasks are 1 ms, with a few of 1 s at random among them. */
    private String mixedTasks(long seed) {
        awaitExecutors();
        var millis = new ArrayList<>(Collections.nCopies(6000, 1));
        millis.addAll(Collections.nCopies(6, 1000));
        Collections.shuffle(millis, new SplittableRandom(seed));
        long start = System.nanoTime();
        long workNanos = bobbin.parallelize(millis, millis.size())
                .map(pause -> {
                    // A sleep takes longer than it is asked to, and that is work too.
                    long begin = System.nanoTime();
                    Thread.sleep(pause);
                    return System.nanoTime() - begin;
                })
                .reduce(Long::sum);
        return "0 " + 100 * (secondsSince(start) / (workNanos / 1e9 / CORES) - 1);
    }

    /** The driver's live heap after many jobs, as a percentage of that after a thousand. Every tenth job shuffles. */
    private String heapGrowth(int jobs) {
        long wrong = runJobs(1000);
        long before = liveHeap();
        wrong += runJobs(jobs - 1000);
        return wrong + " " + 100.0 * liveHeap() / before;
    }

    private long runJobs(int jobs) {
        long wrong = 0;
        for (int job = 0; job < jobs; job++) {
            var pairs = bobbin.parallelize(List.of(job, job + 1), 2).mapToPair(number -> Pair.of(number, 1L));
            wrong += (job % 10 == 0 ? pairs.reduceByKey(Long::sum) : pairs).count() == 2 ? 0 : 1;
        }
        return wrong;
    }

    private long liveHeap() {
        long least = Long.MAX_VALUE;
        // The first collection only finds the shuffles that are out of reach.
        for (int round = 0; round < 3; round++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(pool -> pool.getType() == MemoryType.HEAP)
                            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                            .sum());
            executorProcesses(20);
        }
        return least;
    }
}
