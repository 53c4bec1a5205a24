package dev.bobbin.usage;

import static dev.bobbin.usage.OperatorsTest.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.bobbin.Bobbin;
import dev.bobbin.DoubleRdd;
import dev.bobbin.JobCancelledException;
import dev.bobbin.JobStatus;
import dev.bobbin.Statistics;
import dev.bobbin.TaskContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ActionsTest {
    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]"));

    @Test
    void takeComputesOnlyWhatItNeeds() {
        var computed = bobbin.longAccumulator("computed");
        var dataset = bobbin.parallelize(numbers(1000), 100).map(n -> {
            computed.add(1);
            return n;
        });

        assertThat(dataset.take(3)).containsExactly(0, 1, 2);
        assertThat(computed.value()).isEqualTo(3);
        assertThat(dataset.filter(n -> n > 700).first()).isEqualTo(701);
        assertThat(dataset.take(Integer.MAX_VALUE)).isEqualTo(numbers(1000));
        assertThat(dataset.toLocalIterator()).toIterable().containsExactlyElementsOf(numbers(1000));
    }

    @Test
    void anEmptyDatasetHasNoFirstLeastOrGreatest() {
        for (var empty : List.of(bobbin.<Double>emptyRDD(), bobbin.<Double>parallelize(List.of(), 3))) {
            var numbers = DoubleRdd.from(empty);

            assertThat(empty.isEmpty()).isTrue();
            assertThat(numbers.sum()).isZero();
            assertThat(numbers.variance()).isNaN();
            assertThat(empty.sortBy(n -> n)
                            .distinct()
                            .zipWithIndex()
                            .groupByKey()
                            .takeSample(true, 2))
                    .isEmpty();
            for (var action : List.<Runnable>of(
                    empty::first,
                    numbers::min,
                    numbers::max,
                    () -> numbers.histogram(2),
                    () -> empty.treeReduce(Double::sum))) {
                assertThatThrownBy(action::run).isInstanceOf(UnsupportedOperationException.class);
            }
        }
    }

    @Test
    void eachPartitionAndTheDriverStartFromACopyOfTheZero() {
        var zero = new ArrayList<>(List.of("zero"));

        var all = bobbin.parallelize(List.of("a", "b"), 2)
                .aggregate(
                        zero,
                        (list, word) -> {
                            list.add(word);
                            return list;
                        },
                        (list, others) -> {
                            list.addAll(others);
                            return list;
                        });

        assertThat(all).containsExactly("zero", "zero", "a", "zero", "b");
        assertThat(zero).containsExactly("zero");
    }

    @Test
    void treesMergeOnTheExecutorsAndInOrder() {
        var words = bobbin.parallelize(numbers(300), 100).map(n -> n + ",");
        var joined = words.reduce(String::concat);

        assertThat(words.treeReduce(String::concat, 3)).isEqualTo(joined);
        assertThat(words.treeAggregate("", String::concat, String::concat)).isEqualTo(joined);
        assertThat(bobbin.statusTracker().getLast().stages())
                .extracting(JobStatus.Stage::tasks)
                .containsExactly(100, 10);
    }

    @Test
    void statisticsKeepTheirPrecisionFarFromZero() {
        var numbers = bobbin.parallelize(List.of(4, 7, 13, 16), 6).mapToDouble(n -> 1e9 + n);

        assertThat(numbers.stats()).isEqualTo(new Statistics(4, 4e9 + 40, 1e9 + 10, 90, 1e9 + 4, 1e9 + 16));
        assertThat(numbers.sampleVariance()).isEqualTo(30);
        assertThat(numbers.popStdev()).isEqualTo(Math.sqrt(22.5));
        assertThat(bobbin.parallelizeDoubles(List.of(1.0, Double.POSITIVE_INFINITY, 2.0))
                        .mean())
                .isInfinite();
    }

    @Test
    void aHistogramIncludesItsLastBound() {
        var numbers = bobbin.parallelizeDoubles(List.of(-0.0, 1.0, 2.0, 3.0, 4.0));

        assertThat(numbers.histogram(2).key()).containsExactly(0, 2, 4);
        assertThat(numbers.histogram(2).value()).containsExactly(2, 3);
        assertThat(numbers.union(bobbin.parallelize(List.of(Double.NaN))).histogram(new double[] {0, 1, 3}))
                .containsExactly(1, 3);
        assertThat(numbers.filter(n -> n == 1).histogram(5).value()).containsExactly(1);
    }

    @Test
    void samplesAreFairAndRepeatable() {
        var dataset = bobbin.parallelize(numbers(20_000), 4);

        assertThat(dataset.sample(false, 0.1, 7).collect())
                .hasSizeBetween(1800, 2200)
                .doesNotHaveDuplicates()
                .isEqualTo(dataset.sample(false, 0.1, 7).collect());
        assertThat(dataset.sample(true, 2.5, 7).count()).isBetween(49_000L, 51_000L);
        assertThat(dataset.takeSample(false, 1000, 7))
                .hasSize(1000)
                .doesNotHaveDuplicates()
                .filteredOn(n -> n < 5000)
                .hasSizeBetween(200, 300);
        assertThat(dataset.filter(n -> n % 10_000 == 0).takeSample(true, 50, 7))
                .hasSize(50)
                .containsOnly(0, 10_000);
        var parts = dataset.randomSplit(new double[] {1, 0, 3}, 7);
        assertThat(parts.getFirst().count()).isBetween(4700L, 5300L);
        assertThat(bobbin.union(parts).sortBy(n -> n).collect()).isEqualTo(numbers(20_000));
        assertThatThrownBy(() -> dataset.sample(false, 1.5)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void distinctRecordsAreCountedWithinTheErrorAskedFor() {
        for (int distinct : new int[] {0, 1, 30, 3000, 300_000}) {
            var dataset = bobbin.parallelize(numbers(distinct), 3).flatMap(n -> List.of("w" + n, "w" + n));

            assertThat((double) dataset.countApproxDistinct(0.01)).isCloseTo(distinct, within(distinct * 0.03));
        }
    }

    @Test
    void anAsynchronousActionCanBeWatchedAndCancelled() {
        bobbin.setJobGroup("slow", "sleeps");
        bobbin.addJobTag("nightly");
        var slow = bobbin.parallelize(List.of(0, 3600), 2).map(seconds -> {
            Thread.sleep(Duration.ofSeconds(seconds));
            return seconds;
        });

        var cancelled = slow.collectAsync();
        await().until(() ->
                bobbin.statusTracker().getFirst().stages().getFirst().completedTasks() == 1);
        var tagged = slow.foreachAsync(_ -> {});
        cancelled.cancel(true);
        await().until(() -> bobbin.statusTracker().getFirst().state() == JobStatus.State.CANCELLED);
        bobbin.cancelJobsWithTag("nightly");

        assertThatThrownBy(tagged::join)
                .hasCauseInstanceOf(JobCancelledException.class)
                .hasMessageContaining("foreachAsync at ActionsTest.java:");
        assertThat(slow.takeAsync(1).join()).containsExactly(0);
        assertThat(bobbin.statusTracker())
                .hasSize(3)
                .allMatch(
                        job -> job.description().equals("sleeps") && job.tags().equals(Set.of("nightly")));
    }

    @Test
    void aTaskThatMustNotBeInterruptedStopsAtItsNextRecord() {
        bobbin.setInterruptOnCancel(false);
        var job = bobbin.parallelize(numbers(100_000), 1).foreachAsync(_ -> {
            System.setProperty("ActionsTest.state", Thread.interrupted() ? "interrupted" : "running");
            LockSupport.parkNanos(1_000_000);
            System.setProperty("ActionsTest.state", Thread.interrupted() ? "interrupted" : "running");
        });
        await().until(() -> System.getProperty("ActionsTest.state") != null);

        bobbin.cancelAllJobs();

        assertThatThrownBy(job::join).hasCauseInstanceOf(JobCancelledException.class);
        assertThat(System.clearProperty("ActionsTest.state")).isEqualTo("running");
    }

    @Test
    void tasksSeeTheirThreadsPropertiesAndTheDriverDescribesItself() {
        bobbin.setLocalProperty("tenant", "blue");
        bobbin.setCallSite("the nightly load");

        assertThat(bobbin.parallelize(List.of(1))
                        .map(_ -> TaskContext.current().getLocalProperty("tenant"))
                        .collect())
                .containsExactly(Optional.of("blue"));
        assertThat(bobbin.statusTracker().getLast().description()).isEqualTo("the nightly load");
        assertThat(bobbin.version()).matches("\\d+\\.\\d+.*");
        assertThat(bobbin.user()).isEqualTo(System.getProperty("user.name"));
        assertThat(Bobbin.jarOfClass(Test.class)).get().asString().contains("junit-jupiter-api");
        assertThatThrownBy(() -> bobbin.setLogLevel("LOUD")).hasMessageContaining("WARN");
    }
}
