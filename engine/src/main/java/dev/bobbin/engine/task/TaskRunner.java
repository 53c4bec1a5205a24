package dev.bobbin.engine.task;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Logging;
import dev.bobbin.common.Threads;
import dev.bobbin.common.protocol.JobProperties;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.Recalled;
import dev.bobbin.common.protocol.ToDriver.Stopped;
import dev.bobbin.common.protocol.ToExecutor;
import dev.bobbin.common.protocol.ToExecutor.AddFile;
import dev.bobbin.common.protocol.ToExecutor.BlockAnswer;
import dev.bobbin.common.protocol.ToExecutor.CommitAnswer;
import dev.bobbin.common.protocol.ToExecutor.DefineClass;
import dev.bobbin.common.protocol.ToExecutor.DefineStage;
import dev.bobbin.common.protocol.ToExecutor.DoubtBlocks;
import dev.bobbin.common.protocol.ToExecutor.DropBlocks;
import dev.bobbin.common.protocol.ToExecutor.DropStage;
import dev.bobbin.common.protocol.ToExecutor.KillTask;
import dev.bobbin.common.protocol.ToExecutor.RecallTasks;
import dev.bobbin.common.protocol.ToExecutor.RunTask;
import dev.bobbin.common.protocol.ToExecutor.Welcome;
import dev.bobbin.common.protocol.ToExecutor.WithdrawTask;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.block.FetchPlan;
import dev.bobbin.engine.file.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Obeys a driver's messages: runs tasks in the order of their launch, one on each of its threads. */
public final class TaskRunner implements AutoCloseable {
    /** Each fused step takes a frame or two. Only the part that is used costs memory. */
    private static final long STACK_BYTES = 32 << 20;

    private final Workshop workshop;
    private final int slots;
    private final DecodedCode.Cache code;
    private final Consumer<ToDriver> driver;
    private final Map<Integer, DefinedStage> stages = new HashMap<>();
    private final List<Thread> threads = new ArrayList<>();

    // Guarded by `this`.
    private final SequencedMap<Long, Task> queued = new LinkedHashMap<>();
    private final Map<Long, Task> running = new HashMap<>();
    private int idleThreads;
    private boolean closed;

    public TaskRunner(Workshop workshop) {
        this.workshop = workshop;
        this.slots = workshop.slots();
        this.code = new DecodedCode.Cache(workshop.environment().loader());
        this.driver = workshop.driver();
    }

    /** One thread at a time may call this. It never waits for a task. */
    public synchronized void handle(ToExecutor message) {
        switch (message) {
            case Welcome _ -> throw new IllegalStateException("An executor is welcomed only once");
            case DefineStage stage -> define(stage);
            case RunTask launch -> enqueue(new Task(launch, requireNonNull(stages.get(launch.stage())), workshop));
            case RecallTasks(int count) -> recall(count);
            case KillTask(long task) -> stop(task, true);
            case WithdrawTask(long task) -> stop(task, false);
            case DefineClass(String name, byte[] bytes) ->
                workshop.environment().loader().define(name, bytes, false);
            case CommitAnswer(long task, boolean granted) ->
                Optional.ofNullable(running.get(task)).ifPresent(asker -> asker.answerCommit(granted));
            case ToExecutor.ReplaceTokens(byte[] tokens) -> Tokens.adopt(tokens);
            case DropStage(int stage) -> stages.remove(stage);
            case DropBlocks(int owner) -> workshop.drop(owner);
            case DoubtBlocks(int owner) -> workshop.locator().forget(owner);
            case BlockAnswer(long request, Whereabouts whereabouts) ->
                workshop.locator().answered(request, whereabouts);
            case AddFile file -> workshop.files().announce(file);
        }
    }

    /** Interrupts the tasks, gives them a moment to stop, and deletes the scratch files. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            queued.clear();
            running.values().forEach(Task::kill);
            notifyAll();
        }
        long deadline = System.nanoTime() + Duration.ofMillis(500).toNanos();
        threads.forEach(thread -> Threads.join(thread, Duration.ofNanos(deadline - System.nanoTime())));
        workshop.files().close();
        workshop.scratch().close();
    }

    private void define(DefineStage stage) {
        Optional.ofNullable(stage.properties().get(JobProperties.LOG_LEVEL)).ifPresent(Logging::setLevel);
        var inputs = new HashMap<Integer, FetchPlan>();
        stage.inputs()
                .forEach(input -> inputs.put(
                        input.stage(), FetchPlan.of(input, workshop.blocks().executor())));
        stages.put(stage.stage(), new DefinedStage(code.of(stage.code()), inputs, stage.properties()));
    }

    private void enqueue(Task task) {
        queued.put(task.id(), task);
        if (idleThreads > 0) {
            notify();
        }
        if (queued.size() > idleThreads && threads.size() < slots) {
            var thread = Thread.ofPlatform()
                    .name("bobbin-task-" + threads.size())
                    .daemon()
                    .stackSize(STACK_BYTES)
                    .unstarted(this::work);
            threads.add(thread);
            thread.start();
        }
    }

    private void recall(int count) {
        var recalled = new long[Math.min(count, queued.size())];
        Arrays.setAll(recalled, _ -> queued.pollLastEntry().getKey());
        driver.accept(new Recalled(recalled));
    }

    private void stop(long id, boolean evenIfRunning) {
        if (queued.remove(id) != null) {
            driver.accept(new Stopped(id));
        } else if (evenIfRunning) {
            Optional.ofNullable(running.get(id)).ifPresent(Task::kill);
        }
    }

    private void work() {
        for (var task = next(); task != null; task = next()) {
            Thread.currentThread().setContextClassLoader(workshop.environment().loader());
            var report = task.run();
            synchronized (this) {
                running.remove(task.id());
            }
            driver.accept(report);
        }
    }

    private synchronized @Nullable Task next() {
        while (queued.isEmpty() && !closed) {
            idleThreads++;
            try {
                wait();
            } catch (InterruptedException _) {
                // It was meant for the task before.
            }
            idleThreads--;
        }
        if (closed) {
            return null;
        }
        var task = queued.pollFirstEntry().getValue();
        running.put(task.id(), task);
        task.bindToCurrentThread();
        return task;
    }
}
