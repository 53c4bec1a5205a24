package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.Bobbin;
import dev.bobbin.JobCancelledException;
import dev.bobbin.Pair;
import dev.bobbin.TaskContext;
import dev.bobbin.common.Threads;
import dev.bobbin.programs.Resilience;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real executor processes, with no Hadoop daemon. */
class LocalClusterIT {
    enum Colour {
        RED,
        GREEN
    }

    /** Its hash is that of an enum, which differs from one JVM to the next. */
    static final class Tinted {
        final Colour colour;

        Tinted(Colour colour) {
            this.colour = colour;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Tinted that && colour == that.colour;
        }

        @Override
        public int hashCode() {
            return colour.hashCode();
        }
    }

    @TempDir
    private Path directory;

    @Test
    void aCrashedExecutorIsReplacedAndNoProcessOutlivesTheDriver() {
        Set<Long> processes;
        try (var bobbin = start()) {
            var program = new Resilience(bobbin);
            program.surviveACrash();
            processes = program.processes(2);
        }

        assertThat(processes).noneMatch(process -> ProcessHandle.of(process).isPresent());
    }

    @Test
    void aTaskThatCrashesEveryExecutorFailsOnlyItsJob() {
        try (var bobbin = start("task.maxFailures=2")) {
            var deadly = bobbin.parallelize(IntStream.range(0, 3000).boxed().toList(), 3000)
                    .map(n -> {
                        if (n == 2000) {
                            Runtime.getRuntime().halt(9);
                        }
                        return n;
                    });

            assertThatThrownBy(deadly::count).hasMessageContainingAll("Task 2000 of", "failed 2 times", "status 9");
            Resilience.check(new Resilience(bobbin).counts());
        }
    }

    @Test
    void aFrozenExecutorIsReplacedAndItsOutputRecomputed() throws Exception {
        try (var bobbin = start("network.timeout=3s")) {
            var program = new Resilience(bobbin);
            long frozen = program.processes(2).iterator().next();
            var counts = program.counts();
            Resilience.check(counts);
            assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + frozen)
                            .start()
                            .waitFor())
                    .isZero();

            Resilience.check(counts);
            await().until(() -> ProcessHandle.of(frozen).isEmpty());
        }
    }

    @Test
    void aProgramCannotSwallowAFailedFetch() {
        try (var bobbin = start()) {
            var program = new Resilience(bobbin);
            long lost = program.processes(2).iterator().next();
            var counts = program.counts();
            Resilience.check(counts);
            ProcessHandle.of(lost).orElseThrow().destroyForcibly();

            Resilience.check(counts.mapPartitions(records -> {
                var read = new ArrayList<Pair<Resilience.Key, Integer>>();
                try {
                    records.forEachRemaining(read::add);
                } catch (RuntimeException _) {
                    read.clear();
                }
                return read.iterator();
            }));
        }
    }

    @Test
    void noRowIsLostOrDoubledWhenRandomOutputIsPartlyRerun() {
        try (var bobbin = start()) {
            new Resilience(bobbin).processes(2);
            var total = bobbin.parallelize(Collections.nCopies(80_000, 1), 8)
                    .mapToPair(one -> Pair.of(ThreadLocalRandom.current().nextInt(1000), one))
                    .reduceByKey(Integer::sum, 8)
                    .map(count -> {
                        if (TaskContext.current().partition() == 6
                                && TaskContext.current().attempt() == 0) {
                            Runtime.getRuntime().halt(9);
                        }
                        return count.value();
                    })
                    .reduce(Integer::sum);

            assertThat(total).isEqualTo(80_000);
        }
    }

    @Test
    void keysWhoseHashDependsOnTheJvmFailTheJobByName() {
        try (var bobbin = start()) {
            var counts = bobbin.parallelize(List.of(Colour.values()), 2)
                    .mapToPair(colour -> Pair.of(new Tinted(colour), 1))
                    .reduceByKey(Integer::sum);

            assertThatThrownBy(counts::count).hasMessageContaining("hashCode() of " + Tinted.class.getName());
        }
    }

    @Test
    void aStragglerIsOvertakenByItsCopyAndOnlyOneCommits() {
        try (var bobbin = start("speculation=true", "speculation.quantile=0.5")) {
            new Resilience(bobbin).processes(2);
            bobbin.parallelize(List.of(0, 1, 2, 3), 4)
                    .map(n -> {
                        Thread.sleep(
                                n == 3 && TaskContext.current().attempt() == 0 ? Duration.ofHours(1) : Duration.ZERO);
                        return n + " by attempt " + TaskContext.current().attempt();
                    })
                    .saveAsTextFile(directory + "/out");

            assertThat(directory.resolve("out").toFile().list()).hasSize(5);
            assertThat(directory.resolve("out/part-00003")).hasContent("3 by attempt 1");
        }
    }

    @Test
    void anExecutorWhoseTaskWillNotStopIsReplaced() throws IOException {
        var marker = directory.resolve("process").toString();
        try (var bobbin = start("task.reaper.killTimeout=200ms")) {
            var job = Threads.fork(
                    "test",
                    () -> bobbin.parallelize(List.of(1), 1)
                            .map(_ -> {
                                Files.writeString(
                                        Path.of(marker),
                                        Long.toString(ProcessHandle.current().pid()));
                                new Semaphore(0).acquireUninterruptibly();
                                return 0;
                            })
                            .count());
            await().atMost(Cli.PATIENCE).until(() -> new File(marker).length() > 0);
            long stubborn = Long.parseLong(Files.readString(Path.of(marker)));
            bobbin.cancelAllJobs();

            assertThatThrownBy(job::get).hasCauseInstanceOf(JobCancelledException.class);
            assertThat(new Resilience(bobbin).processes(2)).doesNotContain(stubborn);
            await().until(() -> ProcessHandle.of(stubborn).isEmpty());
        }
    }

    @Test
    void aLargeParallelizeSimplyWorks() {
        try (var bobbin = Bobbin.start(Map.of("bobbin.master", "local-cluster[1,1,1024]"))) {
            assertThat(bobbin.parallelize(Collections.nCopies(150, new byte[1 << 20]), 1)
                            .map(bytes -> bytes.length)
                            .reduce(Integer::sum))
                    .isEqualTo(150 << 20);
        }
    }

    @Test
    void moreKeysThanTheHeapHoldsAreCombined() {
        try (var bobbin = Bobbin.start(Map.of("bobbin.master", "local-cluster[1,1,64]"))) {
            var counts = bobbin.parallelize(List.of(0, 1), 2)
                    .<Integer>flatMap(_ -> () -> IntStream.range(0, 2_000_000).iterator())
                    .mapToPair(n -> Pair.of("a rather long key, number " + n, 1L))
                    .reduceByKey(Long::sum, 1);

            assertThat(counts.filter(count -> count.value() == 2).count()).isEqualTo(2_000_000);
        }
    }

    static Bobbin start(String... settings) {
        var all = new HashMap<>(Map.of("bobbin.master", "local-cluster[2,1,256]"));
        for (var setting : settings) {
            all.put(
                    "bobbin." + setting.substring(0, setting.indexOf('=')),
                    setting.substring(setting.indexOf('=') + 1));
        }
        return Bobbin.start(all);
    }
}
