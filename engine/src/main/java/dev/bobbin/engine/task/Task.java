package dev.bobbin.engine.task;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.InputUnreadable;
import dev.bobbin.common.protocol.ToDriver.MayCommit;
import dev.bobbin.common.protocol.ToDriver.Stopped;
import dev.bobbin.common.protocol.ToDriver.Succeeded;
import dev.bobbin.common.protocol.ToDriver.Threw;
import dev.bobbin.common.protocol.ToExecutor.RunTask;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.flow.FlowIterator;
import dev.bobbin.engine.flow.PairSink;
import dev.bobbin.engine.plan.TaskScope;
import dev.bobbin.engine.shuffle.BlockReader;
import dev.bobbin.engine.shuffle.PartitionedWriter;
import dev.bobbin.engine.shuffle.ShuffleReader;
import dev.bobbin.engine.shuffle.UnreadableInputException;
import dev.bobbin.spi.CurrentTask;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt at one partition. */
final class Task implements TaskScope {
    private static final int LONGEST_SUMMARY = 2000;

    private final RunTask launch;
    private final DefinedStage stage;
    private final Workshop workshop;
    private final Consumer<ToDriver> driver;
    private final List<Closeable> owned = new ArrayList<>();

    private volatile boolean killed;
    private volatile @Nullable Thread thread;
    private volatile @Nullable ShuffleReader reading;
    private volatile @Nullable CompletableFuture<Boolean> commitAnswer;
    // Remembered here, so that it counts even if the program catches the exception.
    private @Nullable UnreadableInputException unreadable;
    private long checksum;

    Task(RunTask launch, DefinedStage stage, Workshop workshop, Consumer<ToDriver> driver) {
        this.launch = launch;
        this.stage = stage;
        this.workshop = workshop;
        this.driver = driver;
    }

    void bindToCurrentThread() {
        // An interrupt that came too late for the previous task is not for this one.
        Thread.interrupted();
        thread = Thread.currentThread();
    }

    ToDriver run() {
        long start = System.nanoTime();
        ToDriver report;
        try {
            byte[] result = ScopedValue.where(CurrentTask.CONTEXT, this)
                    .call(() -> stage.code().forOneTask().run(this));
            if (result.length > maxResultBytes()) {
                throw TaskAbort.resultTooLarge("Its result", result.length, maxResultBytes());
            }
            report = new Succeeded(id(), System.nanoTime() - start, checksum, result);
        } catch (Throwable thrown) {
            releaseResources();
            report = describe(
                    thrown instanceof FlowIterator.UpstreamException ? requireNonNull(thrown.getCause()) : thrown);
        }
        releaseResources();
        if (killed) {
            return new Stopped(id());
        }
        return unreadable == null
                ? report
                : new InputUnreadable(
                        id(), unreadable.stage, unreadable.source, String.valueOf(unreadable.getMessage()));
    }

    void kill() {
        killed = true;
        requireNonNull(thread).interrupt();
        // An interrupt does not end a read from a socket.
        Optional.ofNullable(reading).ifPresent(Connection::closeQuietly);
    }

    void answerCommit(boolean granted) {
        requireNonNull(commitAnswer).complete(granted);
    }

    @Override
    public long id() {
        return launch.task();
    }

    @Override
    public int partition() {
        return launch.partition();
    }

    @Override
    public int attempt() {
        return launch.attempt();
    }

    @Override
    public String executorId() {
        return workshop.name();
    }

    @Override
    public byte[] split() {
        return launch.split();
    }

    @Override
    public Environment environment() {
        return workshop.environment();
    }

    @Override
    public Scratch scratch() {
        return workshop.scratch();
    }

    @Override
    public long budgetBytes() {
        return workshop.budgetBytes();
    }

    @Override
    public long maxResultBytes() {
        return workshop.maxResultBytes();
    }

    @Override
    public void checkAlive() {
        if (killed) {
            throw new CancellationException("The task was killed");
        }
    }

    @Override
    public <C extends Closeable> C own(C resource) {
        owned.add(resource);
        return resource;
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> void readShuffle(int mapStage, PairSink<K, V> sink)
            throws Exception {
        try (var reader = new ShuffleReader(
                workshop.shuffles(),
                stage.input(mapStage),
                partition(),
                environment().codecs())) {
            reading = reader;
            for (var chunk = reader.nextChunk(); chunk != null; chunk = reader.nextChunk()) {
                checkAlive();
                BlockReader.forEachPair(chunk, sink);
            }
        } catch (UnreadableInputException e) {
            unreadable = e;
            throw e;
        }
    }

    @Override
    public void publishShuffle(PartitionedWriter writer) throws IOException {
        checkAlive();
        checksum = workshop.shuffles().store().add(launch.stage(), id(), writer);
    }

    @Override
    public void awaitRightToCommit() throws InterruptedException {
        if (unreadable != null) {
            throw unreadable;
        }
        var answer = new CompletableFuture<Boolean>();
        commitAnswer = answer;
        driver.accept(new MayCommit(id()));
        try {
            killed |= !answer.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
        checkAlive();
    }

    private Threw describe(Throwable thrown) {
        var summary = thrown instanceof TaskAbort ? String.valueOf(thrown.getMessage()) : thrown.toString();
        if (summary.length() > LONGEST_SUMMARY) {
            summary = summary.substring(0, LONGEST_SUMMARY) + "...";
        }
        if (thrown instanceof OutOfMemoryError) {
            summary +=
                    ". Raise --executor-memory (under local, --driver-memory; under local-cluster, the URL's last number), or use more partitions.";
        }
        return new Threw(id(), summary, Closures.writeException(thrown), !(thrown instanceof TaskAbort));
    }

    private void releaseResources() {
        while (!owned.isEmpty()) {
            Connection.closeQuietly(owned.removeLast());
        }
    }
}
