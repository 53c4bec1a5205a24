package dev.bobbin.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.JobCancelledException;
import dev.bobbin.TaskContext;
import dev.bobbin.common.Threads;
import java.io.FileNotFoundException;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FailuresTest {
    private static final Semaphore STARTED = new Semaphore(0);
    private static final Semaphore INTERRUPTED = new Semaphore(0);
    private static final Semaphore STUBBORN = new Semaphore(0);

    private static final class Client implements Serializable {
        final Map<String, Object> sessions = new HashMap<>(Map.of("first", new Object()));
    }

    @AutoClose
    private final Bobbin bobbin = start("local[2]");

    @Test
    void aTasksExceptionReachesTheCallerWithItsTypeMessageAndStack() {
        var failing = bobbin.parallelize(List.of(1), 1)
                .map(FailuresTest::readSomething)
                .mapPartitions(records -> records);

        var thrown = catchThrowable(failing::count);
        assertThat(thrown)
                .isInstanceOf(BobbinException.class)
                .hasMessageContainingAll("Task 0 of stage", "count at ", "FileNotFoundException: nothing.txt");
        assertThat(thrown.getCause()).isInstanceOf(FileNotFoundException.class).hasMessage("nothing.txt");
        assertThat(thrown.getCause().getStackTrace()[0].getMethodName()).isEqualTo("readSomething");
    }

    @Test
    void theMasterUrlSetsTheNumberOfAttempts() {
        try (var patient = start("local[2,3]")) {
            Function<Integer, List<Integer>> succeedingAt = attempt -> patient.parallelize(List.of(1), 1)
                    .map(_ -> TaskContext.current().attempt() == attempt ? attempt : readSomething(0))
                    .collect();

            assertThat(succeedingAt.apply(2)).containsExactly(2);
            assertThatThrownBy(() -> succeedingAt.apply(3)).hasMessageContaining("failed 3 times");
        }
    }

    @Test
    void aClosureThatCannotBeSentNamesItsLineAndThePathToTheCulprit() {
        var client = new Client();
        int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        var dataset = bobbin.parallelize(List.of(1)).map(n -> n + client.sessions.size());

        assertThatThrownBy(() -> dataset.filter(_ -> true).count())
                .hasMessageContainingAll(
                        "map at FailuresTest.java:" + line,
                        "java.lang.Object is not Serializable",
                        "captured by a lambda in",
                        "field sessions of " + Client.class.getName());
    }

    @Test
    void aTaskOrAResultOverItsLimitFailsOnlyItsJob() {
        try (var limited = start("local[2]", "spark.rpc.message.maxSize", "1", "spark.driver.maxResultSize", "1m")) {
            var captured = new byte[2 << 20];
            assertThatThrownBy(() -> limited.parallelize(List.of(1))
                            .map(_ -> captured.length)
                            .count())
                    .hasMessageContainingAll("capture 2,09", "limit of 1,048,576", "raise bobbin.rpc.message.maxSize");
            for (int tasks : List.of(1, 8)) {
                assertThatThrownBy(() -> limited.parallelize(OperatorsTest.numbers(8), tasks)
                                .map(_ -> new byte[200_000])
                                .collect())
                        .hasMessageContainingAll(
                                "reached 1,200,", "limit of 1,048,576", "raise bobbin.driver.maxResultSize");
            }

            assertThat(limited.parallelize(List.of(captured, captured), 1)
                            .map(bytes -> bytes.length)
                            .collect())
                    .containsExactly(2 << 20, 2 << 20);
        }
    }

    @Test
    void aTaskThatFitsNoExecutorIsRefusedAtOnce() {
        assertThatThrownBy(() -> start("local[2]", "spark.task.cpus", "3")).hasMessageContaining("needs 3 cores");
    }

    @Test
    void cancellingAGroupInterruptsItsTasksAndNoOthers() throws Exception {
        var doomed = sleepInBackground(bobbin, "doomed");
        var spared = sleepInBackground(bobbin, "spared");
        STARTED.acquire(2);

        bobbin.cancelJobGroup("doomed");
        assertThatThrownBy(doomed::get)
                .hasCauseInstanceOf(JobCancelledException.class)
                .hasMessageContaining("its group, doomed");
        INTERRUPTED.acquire();
        assertThat(bobbin.parallelize(List.of(1, 2)).count()).isEqualTo(2);
        assertThat(spared).isNotDone();

        bobbin.cancelAllJobs();
        assertThatThrownBy(spared::get).hasCauseInstanceOf(JobCancelledException.class);
        INTERRUPTED.acquire();
    }

    @Test
    void interruptingTheCallerCancelsItsJob() throws Exception {
        var job = sleepInBackground(bobbin, "any");
        STARTED.acquire();

        job.cancel(true);
        assertThat(INTERRUPTED.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aTaskThatWillNotStopDoesNotKeepItsCore() throws Exception {
        try (var single = start("local", "spark.task.reaper.killTimeout", "50ms")) {
            var job = Threads.fork(
                    "test",
                    () -> single.parallelize(List.of(1), 1)
                            .map(_ -> {
                                STARTED.release();
                                STUBBORN.acquireUninterruptibly();
                                return 0;
                            })
                            .count());
            STARTED.acquire();
            job.cancel(true);

            assertThat(single.parallelize(List.of(1, 2)).count()).isEqualTo(2);
        } finally {
            STUBBORN.release();
        }
    }

    @Test
    void closingCancelsWhatRunsAndRefusesMore() throws Exception {
        var job = sleepInBackground(bobbin, "any");
        STARTED.acquire();

        bobbin.close();
        assertThatThrownBy(job::get).hasMessageContaining("Bobbin was closed");
        INTERRUPTED.acquire();
        assertThatThrownBy(() -> bobbin.parallelize(List.of(1)).count()).isInstanceOf(IllegalStateException.class);
    }

    private static Future<Long> sleepInBackground(Bobbin bobbin, String group) {
        return Threads.fork("test", () -> {
            bobbin.setJobGroup(group);
            return bobbin.parallelize(List.of(1), 1)
                    .map(_ -> {
                        try {
                            STARTED.release();
                            Thread.sleep(Duration.ofHours(1));
                            return 0;
                        } finally {
                            INTERRUPTED.release();
                        }
                    })
                    .count();
        });
    }

    private static int readSomething(int unused) throws FileNotFoundException {
        throw new FileNotFoundException("nothing.txt");
    }

    private static Bobbin start(String master, String... settings) {
        var all = new HashMap<>(Map.of("bobbin.master", master));
        for (int i = 0; i < settings.length; i += 2) {
            all.put(settings[i], settings[i + 1]);
        }
        return Bobbin.start(all);
    }
}
