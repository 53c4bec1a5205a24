package dev.bobbin.engine.task;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.protocol.JobProperties;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.InputUnreadable;
import dev.bobbin.common.protocol.ToDriver.MayCommit;
import dev.bobbin.common.protocol.ToDriver.Stopped;
import dev.bobbin.common.protocol.ToDriver.Succeeded;
import dev.bobbin.common.protocol.ToDriver.Threw;
import dev.bobbin.common.protocol.ToExecutor.RunTask;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Fetch;
import dev.bobbin.engine.block.Locator;
import dev.bobbin.engine.closure.Bindings;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.LargeGroups;
import dev.bobbin.engine.flow.FlowIterator;
import dev.bobbin.engine.plan.Route;
import dev.bobbin.engine.plan.TaskScope;
import dev.bobbin.engine.shared.Broadcasts;
import dev.bobbin.engine.shared.ShippedFiles;
import dev.bobbin.engine.shared.TaskTallies;
import dev.bobbin.spi.CurrentTask;
import java.io.Closeable;
import java.io.IOException;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** One attempt at one partition. */
final class Task implements TaskScope, Bindings.Holder {
    private static final int LONGEST_SUMMARY = 2000;

    private final RunTask launch;
    private final DefinedStage stage;
    private final Workshop workshop;
    private final TaskTallies tallies;
    private final Deque<Closeable> owned = new ConcurrentLinkedDeque<>();
    private final Deque<AutoCloseable> usersResources = new ConcurrentLinkedDeque<>();
    private final LargeGroups largeGroups = new LargeGroups();
    private volatile boolean killed;
    private volatile @Nullable Thread thread;
    private volatile @Nullable CompletableFuture<Boolean> commitAnswer;

    // Remembered here, so that it counts even if the program catches the exception.
    private volatile @Nullable UnreadableInputException unreadable;
    private @Nullable String inputFile;
    private @Nullable Bindings bindings;
    private int partition;
    private long checksum;

    Task(RunTask launch, DefinedStage stage, Workshop workshop) {
        this.launch = launch;
        this.stage = stage;
        this.workshop = workshop;
        this.tallies = new TaskTallies(workshop.environment().codecs());
    }

    void bindToCurrentThread() {
        // An interrupt that came too late for the previous task is not for this one.
        Thread.interrupted();
        thread = Thread.currentThread();
    }

    ToDriver run() {
        var report = ScopedValue.where(CurrentTask.CONTEXT, this).call(this::runInScope);
        var lost = unreadable;
        if (killed) {
            return new Stopped(id());
        }
        return lost == null
                ? report
                : new InputUnreadable(id(), lost.stage, lost.source, String.valueOf(lost.getMessage()));
    }

    private ToDriver runInScope() {
        long start = System.nanoTime();
        try {
            var route = new Route(launch.route());
            partition = route.partition();
            workshop.files().fetchAnnounced(workshop.broadcasts());
            byte[] result = stage.code().forOneTask().run(this, route);
            closeUsersResources();
            if (result.length > maxResultBytes()) {
                throw TaskAbort.resultTooLarge("Its result", result.length, maxResultBytes());
            }
            return new Succeeded(id(), System.nanoTime() - start, checksum, result, tallies.take());
        } catch (Throwable thrown) {
            releaseResources();
            return describe(
                    thrown instanceof FlowIterator.UpstreamException ? requireNonNull(thrown.getCause()) : thrown);
        } finally {
            releaseResources();
            if (bindings != null) {
                Bindings.release(this);
            }
        }
    }

    void kill() {
        killed = true;
        if (!"false".equals(stage.properties().get(JobProperties.INTERRUPT))) {
            requireNonNull(thread).interrupt();
        }
        // An interrupt does not end a read from a socket.
        for (var resource : owned) {
            if (resource instanceof Fetch fetch) {
                fetch.abort();
            }
        }
    }

    void answerCommit(boolean granted) {
        requireNonNull(commitAnswer).complete(granted);
    }

    @Override
    public @Nullable Bindings bindings() {
        return bindings;
    }

    @Override
    public void bind(Bindings given) {
        bindings = given;
    }

    @Override
    public long id() {
        return launch.task();
    }

    @Override
    public int partition() {
        return partition;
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
    public Optional<String> inputFile() {
        return Optional.ofNullable(inputFile);
    }

    @Override
    public void setInputFile(@Nullable String name) {
        inputFile = name;
    }

    @Override
    public Optional<String> getLocalProperty(String key) {
        return Optional.ofNullable(stage.properties().get(JobProperties.canonical(key)));
    }

    @Override
    public Environment environment() {
        return workshop.environment();
    }

    @Override
    public Broadcasts broadcasts() {
        return workshop.broadcasts();
    }

    @Override
    public TaskTallies tallies() {
        return tallies;
    }

    @Override
    public LargeGroups largeGroups() {
        return largeGroups;
    }

    @Override
    public ShippedFiles files() {
        return workshop.files();
    }

    @Override
    public Scratch scratch() {
        return workshop.scratch();
    }

    @Override
    public Fetch.Access blocks() {
        return workshop.blocks();
    }

    @Override
    public Locator locator() {
        return workshop.locator();
    }

    @Override
    public long memoryBytes() {
        return workshop.taskBytes();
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
    public void checkSound() {
        checkAlive();
        var lost = unreadable;
        if (lost != null) {
            throw lost;
        }
    }

    @Override
    public <C extends Closeable> C own(C resource) {
        owned.add(resource);
        return resource;
    }

    @Override
    public <C extends AutoCloseable> C closeAtEnd(C resource) {
        usersResources.add(resource);
        return resource;
    }

    @Override
    public Chunks readShuffle(int mapStage, int wanted) {
        var fetch = own(new Fetch(
                blocks(),
                requireNonNull(stage.inputs().get(mapStage)),
                wanted,
                environment().codecs()));
        return kept -> {
            try {
                return fetch.next(kept);
            } catch (IOException e) {
                var lost = new UnreadableInputException(mapStage, fetch.source(), e);
                unreadable = lost;
                throw lost;
            }
        };
    }

    @Override
    public void writeShuffle(int partitions, long budgetBytes, Filling filling) throws Exception {
        // A large output gains little from skipping the page cache, and would crowd out cached data.
        try (var memory = blocks().store().reserve();
                var out = new BlockWriter(
                        partitions,
                        environment().codecs(),
                        scratch(),
                        budgetBytes,
                        (bytes, whole) -> whole && memory.grow(bytes))) {
            filling.fill(out);
            checkSound();
            var written = out.finish();
            memory.store(launch.stage(), id(), written);
            checksum = written.checksum();
        }
    }

    @Override
    public void awaitRightToCommit() throws InterruptedException {
        checkSound();
        var answer = new CompletableFuture<Boolean>();
        commitAnswer = answer;
        workshop.driver().accept(new MayCommit(id()));
        try {
            killed |= !answer.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
        checkAlive();
    }

    private Threw describe(Throwable thrown) {
        var summary = thrown instanceof TaskAbort ? String.valueOf(thrown.getMessage()) : Closures.describe(thrown);
        if (summary.length() > LONGEST_SUMMARY) {
            summary = summary.substring(0, LONGEST_SUMMARY) + "...";
        }
        if (thrown instanceof OutOfMemoryError) {
            summary +=
                    ". Raise --executor-memory (under local, --driver-memory; under local-cluster, the URL's last number), or use more partitions.";
        }
        return new Threw(id(), summary, Closures.writeException(thrown), !(thrown instanceof TaskAbort));
    }

    private void closeUsersResources() throws Exception {
        while (!usersResources.isEmpty()) {
            usersResources.removeLast().close();
        }
    }

    private void releaseResources() {
        while (!usersResources.isEmpty()) {
            try {
                closeUsersResources();
            } catch (Throwable _) {
                // The task has already failed, for a better reason.
            }
        }
        while (!owned.isEmpty()) {
            try {
                owned.removeLast().close();
            } catch (Throwable _) {
                // A format's reader may throw anything, and nothing more is read from it.
            }
        }
    }
}
