package dev.bobbin.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.Bobbin;
import dev.bobbin.RemoteExecutorService;
import dev.bobbin.TaskContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExecutorServiceTest {
    /** In local mode, tasks share these with the test. */
    private static final Semaphore STARTED = new Semaphore(0);

    private static final Semaphore GATE = new Semaphore(0);
    private static final AtomicInteger RUNS = new AtomicInteger();

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of(
            "bobbin.master", "local[2,4]", "bobbin.speculation", "true", "bobbin.speculation.minTaskRuntime", "1ms"));

    private final RemoteExecutorService service = bobbin.executorService();

    @BeforeEach
    void reset() {
        STARTED.drainPermits();
        GATE.drainPermits();
        RUNS.set(0);
    }

    @Test
    void lambdasOfEveryKindRunAsCopies() throws Exception {
        int number = 6;
        var list = new ArrayList<>(List.of(1));
        Callable<String> unmarked = "abc"::toUpperCase;
        Runnable unsendable = new Thread()::start;
        var sum = bobbin.longAccumulator("sum");
        var factor = bobbin.broadcast(7);

        assertThat(service.submit(() -> number * 7L).join()).isEqualTo(42);
        assertThat(service.submit(() -> list.add(2)).join()).isTrue();
        assertThat(list).containsExactly(1);
        assertThat(service.submit(unmarked).get()).isEqualTo("ABC");
        assertThat(service.submit(() -> (String) null).get()).isNull();
        assertThat(service.submit(() -> sum.add(factor.value()), "done").get()).isEqualTo("done");
        assertThat(sum.value()).isEqualTo(7);
        assertThat(service.submit(() -> TaskContext.current().executorId()).get())
                .isEqualTo("driver");
        assertThatThrownBy(() -> service.submit(unsendable))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("Thread");
    }

    @Test
    void aTasksExceptionGoesToItsFutureWithoutARetry() {
        var future = service.submit(() -> {
            RUNS.incrementAndGet();
            throw new IOException("mine");
        });

        assertThatThrownBy(future::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage("mine");
        assertThat(RUNS).hasValue(1);
        assertThatThrownBy(service.submit(() -> {
                    throw new CancellationException();
                })::get)
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void aCancelledTaskIsInterruptedOrNeverStarts() throws Exception {
        var interrupted = service.submit(ExecutorServiceTest::block);
        var spared = service.submit(ExecutorServiceTest::block);
        STARTED.acquire(2);
        var waiting = service.submit(ExecutorServiceTest::block);

        assertThat(List.of(waiting.cancel(false), spared.cancel(false), interrupted.cancel(true)))
                .containsOnly(true);
        assertThat(service.submit(() -> 1).get()).isOne();
        service.shutdown();
        assertThat(service.awaitTermination(50, TimeUnit.MILLISECONDS))
                .as("terminated while a task runs")
                .isFalse();

        GATE.release();
        assertThat(service.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(RUNS).as("tasks that ran to their end").hasValue(1);
        assertThat(STARTED.availablePermits()).isZero();
    }

    @Test
    void invokeAllKeepsTheOrderAndCancelsWhatIsLate() throws Exception {
        List<Callable<Integer>> tasks = List.of(() -> 1, () -> Integer.parseInt("x"), () -> 3);

        assertThat(service.invokeAll(tasks))
                .extracting(Future::state)
                .containsExactly(Future.State.SUCCESS, Future.State.FAILED, Future.State.SUCCESS);
        assertThat(service.invokeAll(List.<Callable<Integer>>of(ExecutorServiceTest::block), 20, TimeUnit.MILLISECONDS))
                .singleElement()
                .matches(Future::isCancelled);
        service.close();
    }

    @Test
    void invokeAnyGivesTheFirstSuccess() throws Exception {
        Callable<Integer> failing = () -> Integer.parseInt("x");

        assertThat(service.invokeAny(List.<Callable<Integer>>of(failing, ExecutorServiceTest::block, () -> 3)))
                .isEqualTo(3);
        assertThatThrownBy(() -> service.invokeAny(List.of(failing, failing)))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> service.invokeAny(
                        List.<Callable<Integer>>of(ExecutorServiceTest::block), 20, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        service.close();
    }

    @Test
    void shutdownNowReturnsWhatHadNotStarted() throws Exception {
        var futures = Stream.generate(() -> service.submit(ExecutorServiceTest::block))
                .limit(5)
                .toList();
        STARTED.acquire(2);

        assertThat(service.shutdownNow()).hasSize(3);

        assertThat(service.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(futures).allMatch(Future::isCancelled);
        assertThatThrownBy(() -> service.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThat(bobbin.executorService().submit(() -> 1).get()).isOne();
    }

    @Test
    void closingTheBobbinCancelsAndThenRejects() throws Exception {
        var future = service.submit(ExecutorServiceTest::block);
        STARTED.acquire();

        bobbin.close();

        assertThatThrownBy(future::join).isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> service.submit(() -> 1)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aFastProducerWaitsAndNothingIsLost() throws Exception {
        var submitted = new AtomicInteger();
        var total = new LongAdder();
        var first = List.of(service.submit(ExecutorServiceTest::block), service.submit(ExecutorServiceTest::block));
        var producer = Thread.ofPlatform()
                .start(() -> IntStream.range(0, 300_000).forEach(number -> {
                    var _ = service.submit(() -> number).thenAccept(total::add);
                    submitted.incrementAndGet();
                }));
        await().until(() ->
                submitted.get() == 50_000 - first.size() && producer.getState() == Thread.State.TIMED_WAITING);

        GATE.release(2);
        producer.join();
        service.close();

        await().untilAsserted(() -> assertThat(total.sum()).isEqualTo(300_000L * 299_999 / 2));
    }

    @Test
    void aSlowTaskIsNeverSpeculated() throws Exception {
        var slow = service.submit(() -> {
            STARTED.release();
            Thread.sleep(500);
            return 0;
        });
        service.invokeAll(Collections.<Callable<Integer>>nCopies(50, () -> 1));

        slow.join();

        assertThat(STARTED.availablePermits()).isOne();
    }

    @Test
    void dependentsMayWaitAndTheJdksHelpersWorkOrSayWhyNot() throws Exception {
        var completions = new ExecutorCompletionService<Integer>(service);
        var _ = completions.submit(() -> 5);

        assertThat(completions.take().get()).isEqualTo(5);
        assertThat(service.submit(() -> 1)
                        .thenApply(one -> service.submit(() -> one + 1).join())
                        .get())
                .isEqualTo(2);
        assertThatThrownBy(() -> CompletableFuture.supplyAsync(() -> 1, service))
                .hasMessageContaining("Use submit");
    }

    private static int block() throws InterruptedException {
        STARTED.release();
        GATE.acquire();
        return RUNS.incrementAndGet();
    }
}
