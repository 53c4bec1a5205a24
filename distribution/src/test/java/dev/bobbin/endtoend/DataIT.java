package dev.bobbin.endtoend;

import static dev.bobbin.endtoend.LocalClusterIT.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.HashPartitioner;
import dev.bobbin.Pair;
import dev.bobbin.pipelines.RandomPipeline;
import dev.bobbin.programs.Resilience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The data API on real executor processes. */
class DataIT {
    private static final int HEAP_MIB = 40;
    private static final int PAYLOAD_BYTES = 200;
    private static final int ROWS = 10 * (HEAP_MIB << 20) / PAYLOAD_BYTES;

    @TempDir
    private Path directory;

    @Test
    void randomPipelinesAgreeWithStreams() {
        try (var bobbin = start("memory.fraction=0.001")) {
            new Resilience(bobbin).processes(2);
            LongStream.range(2_000_000, 2_000_100).forEach(seed -> RandomPipeline.check(bobbin, seed));
        }
    }

    @Test
    void dataTenTimesTheHeapWithHalfUnderOneKeyPassesEveryOperator() {
        try (var bobbin = Bobbin.start(Map.of("bobbin.master", "local-cluster[2,1," + HEAP_MIB + "]"))) {
            var rows = bobbin.parallelize(List.of(0, 1), 2)
                    .<Integer>flatMap(half -> () -> IntStream.range(half * ROWS / 2, (half + 1) * ROWS / 2)
                            .iterator())
                    .mapToPair(n -> Pair.of(n % 2 == 0 ? 0 : n, new byte[PAYLOAD_BYTES]))
                    .cache();
            var names =
                    bobbin.parallelizePairs(List.of(Pair.of(0, "crowded"), Pair.of(0, "again"), Pair.of(1, "lonely")));

            assertThat(rows.sortByKey(false, 1)
                            .keys()
                            .mapPartitions(DataIT::countWhileDescending)
                            .first())
                    .isEqualTo(ROWS);
            assertThat(rows.reduceByKey((first, _) -> first, 1).count()).isEqualTo(ROWS / 2 + 1);
            // A few hundred busy keys gather most of the bytes, among many that hold little.
            assertThat(rows.zipWithUniqueId()
                            .mapToPair(row -> Pair.of(
                                    row.value() % 20 == 0 ? -row.value() : row.value() % 400,
                                    row.key().value()))
                            .<List<byte[]>>aggregateByKey(
                                    new ArrayList<>(),
                                    1,
                                    (list, bytes) -> {
                                        list.add(bytes);
                                        return list;
                                    },
                                    (list, others) -> {
                                        list.addAll(others);
                                        return list;
                                    })
                            .values()
                            .map(List::size)
                            .reduce(Integer::sum))
                    .isEqualTo(ROWS);
            assertThat(rows.distinct(1).count()).isEqualTo(ROWS / 2 + 1);
            assertThat(rows.groupByKey(1)
                            .flatMapValues(values -> values)
                            .keys()
                            .filter(key -> key == 0)
                            .count())
                    .isEqualTo(ROWS / 2);
            assertThat(names.join(rows, 1).count()).isEqualTo(ROWS + 1);
            assertThat(rows.groupByKey(1)
                            .cache()
                            .repartition(2)
                            .join(names, 1)
                            .values()
                            .flatMap(Pair::key)
                            .count())
                    .isEqualTo(ROWS + 1);
        }
    }

    @Test
    void aCacheIsReadFromWhereverItIsAndOnlyItsLostPartsAreComputedAgain() {
        try (var bobbin = start()) {
            new Resilience(bobbin).processes(2);
            var computed = bobbin.longAccumulator("computed");
            var cached = bobbin.parallelize(Collections.nCopies(8, 0), 8)
                    .map(_ -> {
                        computed.add(1);
                        Thread.sleep(30);
                        return Pair.of(ProcessHandle.current().pid(), Math.random());
                    })
                    .cache();
            var before = cached.collect();
            assertThat(cached.coalesce(1).collect()).isEqualTo(before);

            long lost = before.getFirst().key();
            ProcessHandle.of(lost).orElseThrow().destroyForcibly();

            assertThat(cached.coalesce(1).collect())
                    .hasSize(8)
                    .containsAll(
                            before.stream().filter(pair -> pair.key() != lost).toList());
            assertThat(computed.value()).isEqualTo(8);
        }
    }

    @Test
    void aCacheNeverMixesTwoVersionsOfARandomShuffle() {
        try (var bobbin = start()) {
            long lost = new Resilience(bobbin).processes(2).iterator().next();
            var computed = bobbin.longAccumulator("computed");
            var cached = bobbin.parallelize(IntStream.range(0, 800).boxed().toList(), 8)
                    .keyBy(_ -> {
                        computed.add(1);
                        Thread.sleep(1);
                        return ThreadLocalRandom.current().nextInt();
                    })
                    .partitionBy(new HashPartitioner(8))
                    .values()
                    .map(n -> {
                        Thread.sleep(1);
                        return n;
                    })
                    .cache();
            var started = cached.toLocalIterator();
            cached.count();
            started.next();

            ProcessHandle.of(lost).orElseThrow().destroyForcibly();

            assertThat(cached.collect()).hasSize(800).doesNotHaveDuplicates();
            assertThat(computed.value()).isEqualTo(800);
            assertThatThrownBy(() -> started.forEachRemaining(_ -> {})).hasMessageContaining("came out differently");
        }
    }

    @Test
    void aLargeBroadcastAndAnAddedFileReachEveryExecutorAndItsReplacement() throws IOException {
        try (var bobbin = start()) {
            long lost = new Resilience(bobbin).processes(2).iterator().next();
            var large = bobbin.broadcast(LongStream.range(0, 2_000_000).toArray());
            bobbin.addFile(
                    Files.writeString(directory.resolve("word"), "shipped").toString());
            var seen = bobbin.parallelize(Collections.nCopies(16, 1_999_999), 16)
                    .map(index -> {
                        Thread.sleep(30);
                        return Files.readString(Bobbin.file("word")) + large.value()[index];
                    });
            assertThat(seen.collect()).containsOnly("shipped1999999");

            ProcessHandle.of(lost).orElseThrow().destroyForcibly();
            new Resilience(bobbin).processes(2);

            assertThat(seen.collect()).containsOnly("shipped1999999");
        }
    }

    @Test
    void whatAnExecutorPutsInItsTemporaryDirectoryGoesWithIt() {
        String file;
        try (var bobbin = start()) {
            file = bobbin.parallelize(List.of(0), 1)
                    .map(_ -> Files.createTempFile("left", "").toString())
                    .first();
        }
        assertThat(Path.of(file)).doesNotExist();
    }

    @Test
    void anAddedJarIsOnTheClassPathOfTasks() throws IOException {
        var jar = directory.resolve("late.jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("late.txt"));
        }
        try (var bobbin = start()) {
            var found = bobbin.parallelize(List.of("late.txt"), 1)
                    .map(name -> Thread.currentThread().getContextClassLoader().getResource(name) != null);
            assertThat(found.first()).isFalse();

            bobbin.addJar(jar.toString());

            assertThat(found.first()).isTrue();
            assertThat(bobbin.jars()).containsExactly(jar.toString());
        }
    }

    @Test
    void aSaveWhoseDriverIsKilledLeavesNothingVisibleAndRunsAgainUnchanged() throws IOException {
        var program = Files.writeString(directory.resolve("Save.java"), """
                import dev.bobbin.*;

                void main(String[] args) {
                    try (var bobbin = Bobbin.start()) {
                        bobbin.setLogLevel("DEBUG");
                        bobbin.parallelize(List.of(0, 1), 2).map(n -> {
                            if (n == 1 && new File(args[0] + "/crashed").createNewFile()) {
                                Runtime.getRuntime().halt(9);
                            }
                            return n;
                        }).saveAsTextFile(args[0] + "/data/out");
                    }
                }
                """);
        var command = List.of("submit", "--master", "local", program, directory);

        // A JVM that halts cannot empty its temporary directory.
        assertThat(new Cli()
                        .with("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + directory)
                        .run(command)
                        .exitCode())
                .isEqualTo(9);
        assertThat(directory.resolve("data").toFile().list())
                .singleElement()
                .asString()
                .startsWith(".");

        assertThat(new Cli().run(command).succeeded().stderr()).contains("DEBUG org.apache.hadoop");
        assertThat(directory.resolve("data").toFile().list()).containsExactly("out");
        assertThat(directory.resolve("data/out").toFile().list()).hasSize(3);
    }

    private static Iterator<Integer> countWhileDescending(Iterator<Integer> keys) {
        int count = 0;
        for (int last = Integer.MAX_VALUE; keys.hasNext(); count++) {
            int key = keys.next();
            if (key > last) {
                break;
            }
            last = key;
        }
        return List.of(count).iterator();
    }
}
