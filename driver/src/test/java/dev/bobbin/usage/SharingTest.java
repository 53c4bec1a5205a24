package dev.bobbin.usage;

import static dev.bobbin.usage.OperatorsTest.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.Bobbin;
import dev.bobbin.LongAccumulator;
import dev.bobbin.Pair;
import dev.bobbin.Rdd;
import dev.bobbin.StorageLevel;
import dev.bobbin.TaskContext;
import dev.bobbin.engine.plan.TaskScope;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Caches, checkpoints, broadcasts, accumulators and files. */
class SharingTest {
    @TempDir
    private Path directory;

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2,3]"));

    private final LongAccumulator computed = bobbin.longAccumulator("computed");

    @ParameterizedTest
    @EnumSource(names = {"MEMORY_ONLY", "DISK_ONLY"})
    void aPartitionIsComputedOnceUntilItIsUnpersisted(StorageLevel level) {
        var dataset = counted(100).persist(level);

        assertThat(dataset.cartesian(dataset).count()).isEqualTo(10_000);
        assertThat(dataset.collect()).isEqualTo(numbers(100));
        assertThat(computed.value()).isEqualTo(100);
        assertThat(bobbin.getPersistentRDDs()).containsOnlyKeys(dataset.id());
        assertThatThrownBy(dataset::cache).isInstanceOf(UnsupportedOperationException.class);

        assertThat(dataset.unpersist().count()).isEqualTo(100);
        assertThat(computed.value()).isEqualTo(200);
        assertThat(bobbin.getPersistentRDDs()).isEmpty();
    }

    @Test
    void cachedDataNeverChanges() {
        var arrays = bobbin.parallelize(numbers(10), 2)
                .map(_ -> new double[] {Math.random()})
                .cache();

        var first = arrays.map(array -> array[0]++).collect();

        assertThat(arrays.map(array -> array[0]).collect()).isEqualTo(first);
    }

    @Test
    void whatTheProgramCannotReachIsFreed() {
        var scratch = bobbin.parallelize(List.of(0), 1)
                .map(_ -> ((TaskScope) TaskContext.current())
                        .scratch()
                        .newDirectory("probe")
                        .getParent()
                        .toString())
                .first();
        Callable<Long> files = () -> Stream.of(new File(scratch).list())
                .filter(name -> name.endsWith("blocks"))
                .count();
        var kept = counted(10).persist(StorageLevel.DISK_ONLY);
        kept.count();

        bobbin.parallelize(List.of(0), 1)
                .flatMap(_ -> Collections.nCopies(20, new byte[1 << 20]))
                .repartition(2)
                .persist(StorageLevel.DISK_ONLY)
                .count();

        await().until(() -> {
            System.gc();
            return files.call() == kept.getNumPartitions();
        });
        assertThat(kept.count()).isEqualTo(computed.value());
    }

    @Test
    void aCheckpointIsComputedOnceAndCutsTheLineage() {
        var dataset = counted(100).keyBy(n -> n % 10).reduceByKey(Integer::sum).mapValues(_ -> Math.random());
        assertThatThrownBy(dataset::checkpoint).hasMessageContaining("setCheckpointDir");
        bobbin.setCheckpointDir(directory.toString());

        dataset.checkpoint();
        var first = dataset.values().collect();

        assertThat(dataset.isCheckpointed()).isTrue();
        assertThat(dataset.reduceByKey(Double::sum).values().collect()).isEqualTo(first);
        assertThat(bobbin.statusTracker().getLast().stages()).hasSize(1);
        assertThat(dataset.toDebugString()).hasLineCount(1);
        assertThat(computed.value()).isEqualTo(100);
        bobbin.close();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void failedAttemptsAndLooksAheadAddNothing() {
        var failingOnce = counted(100).map(n -> {
            if (n % 25 == 24 && TaskContext.current().attempt() == 0) {
                throw new IOException("once");
            }
            return n;
        });

        var sorted = failingOnce.zipWithIndex().sortByKey();
        sorted.count();
        sorted.count();

        assertThat(computed.value()).isEqualTo(100);
    }

    @Test
    void whatFillsACacheCountsEvenInALookAheadOrAFailedAttempt() {
        counted(100)
                .cache()
                .map(n -> 1 / TaskContext.current().attempt() + n)
                .sortBy(n -> n)
                .count();

        assertThat(computed.value()).isEqualTo(100);
    }

    @Test
    void accumulatorsOfEveryKindWorkFromAnyThreadOfATask() {
        var sum = bobbin.doubleAccumulator("sum");
        var odd = bobbin.<Integer>collectionAccumulator("odd");
        var greatest = bobbin.accumulator("greatest", 0, Math::max);
        sum.add(0.5);

        bobbin.parallelize(numbers(6), 3)
                .foreach(n -> Thread.startVirtualThread(() -> {
                            sum.add(n);
                            greatest.add(n);
                            Stream.of(n).filter(m -> m % 2 == 1).forEach(odd::add);
                        })
                        .join());

        assertThat(List.of(sum.value(), sum.count(), greatest.value())).containsExactly(15.5, 7L, 5);
        assertThat(odd.value()).containsExactlyInAnyOrder(1, 3, 5);
        odd.reset();
        assertThat(odd.value()).isEmpty();
        assertThatThrownBy(bobbin.parallelize(List.of(1)).map(_ -> sum.value())::count)
                .hasMessageContaining("only add to the accumulator sum");
    }

    @Test
    void aBroadcastIsACopyThatTasksShareUntilItIsDestroyed() {
        var original = new HashMap<>(Map.of(1, "one"));
        var inner = bobbin.broadcast(original);
        var outer = bobbin.broadcast(List.of(inner));
        original.clear();
        var lookups = bobbin.parallelize(List.of(1, 1, 1), 3)
                .map(n -> Pair.of(outer.value().getFirst().value().get(n), System.identityHashCode(inner.value())));

        assertThat(lookups.distinct().collect()).extracting(Pair::key).containsExactly("one");
        inner.unpersist();
        assertThat(lookups.count()).isEqualTo(3);
        inner.destroy();
        assertThatThrownBy(lookups::count).hasMessageContainingAll("broadcast at SharingTest.java:", "destroyed");
    }

    @Test
    void anAddedFileReachesTasksAndPipes() throws IOException {
        var script = Files.writeString(directory.resolve("shout.sh"), "#!/bin/sh\ntr a-z A-Z\n");

        bobbin.addFile(script.toString());
        bobbin.addFile(script.toString());
        Files.writeString(script, "changed");

        assertThat(Bobbin.file("shout.sh")).content().startsWith("#!");
        assertThat(bobbin.parallelize(List.of("shout.sh"), 1)
                        .map(name -> Files.readAllLines(Bobbin.file(name)).getLast())
                        .pipe("./shout.sh")
                        .collect())
                .containsExactly("TR A-Z A-Z");
        assertThatThrownBy(() -> bobbin.addFile(script.toString()))
                .hasMessageContaining("A different file named shout.sh");
        assertThatThrownBy(() -> Bobbin.file("absent")).hasMessageContaining("[shout.sh]");
    }

    private Rdd<Integer> counted(int records) {
        var counter = computed;
        return bobbin.parallelize(numbers(records), 4).map(n -> {
            counter.add(1);
            return n;
        });
    }
}
