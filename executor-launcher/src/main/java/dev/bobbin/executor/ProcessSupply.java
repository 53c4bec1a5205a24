package dev.bobbin.executor;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** Keeps the wanted number of executor processes running on this machine. What they print goes to stderr. */
final class ProcessSupply implements ExecutorSupply {
    private static final String HOST = "localhost";

    private final ExecutorLaunch launch;

    private final SupplyEvents events;
    /** Each executor has a directory here as its temporary one, so that even a killed one leaves nothing. */
    private final Scratch scratch = Scratch.inTemporaryDirectory();
    // Starting a process takes too long for the driver's event loop.
    private final ExecutorService worker = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("bobbin-local-cluster").daemon().factory());

    // Owned by the worker.
    private final Map<Integer, Process> wanted = new HashMap<>();
    private final List<Thread> watchers = new ArrayList<>();
    private int target;
    private int lastExecutor;

    ProcessSupply(ExecutorLaunch launch, SupplyEvents events) {
        this.launch = launch;
        this.events = events;
    }

    @Override
    public void request(Demand demand) {
        change(() -> target = demand.target());
    }

    @Override
    public void release(int executor) {
        change(() -> Optional.ofNullable(wanted.remove(executor)).ifPresent(ProcessSupply::kill));
    }

    @Override
    public void close() {
        change(() -> {
            target = 0;
            wanted.values().forEach(ProcessSupply::kill);
            wanted.clear();
        });
        worker.close();
        watchers.forEach(watcher -> Threads.join(watcher, Duration.ofSeconds(5)));
        scratch.close();
    }

    private void change(Runnable change) {
        try {
            worker.execute(() -> {
                change.run();
                try {
                    while (wanted.size() < target) {
                        start(++lastExecutor);
                    }
                } catch (IOException e) {
                    events.failed("Cannot start an executor process: " + e.getMessage());
                }
            });
        } catch (RejectedExecutionException _) {
            // Closed.
        }
    }

    private void start(int executor) throws IOException {
        var directory = scratch.newDirectory("executor");
        var builder = new ProcessBuilder().redirectErrorStream(true);
        builder.environment().remove(ExecutorMain.SCRATCH_VARIABLE);
        var process = launch.forExecutor(executor, HOST, "").start(builder, directory);
        wanted.put(executor, process);
        watchers.removeIf(watcher -> !watcher.isAlive());
        watchers.add(Threads.start("executor-" + executor, () -> watch(executor, process, directory)));
    }

    private void watch(int executor, Process process, Path directory) {
        try (var output = process.getInputStream()) {
            output.transferTo(System.err);
        } catch (IOException _) {
            // The pipe ends with the process.
        }
        int status = process.onExit().join().exitValue();
        Scratch.delete(directory);
        change(() -> {
            if (wanted.remove(executor) != null) {
                events.ended(new ExecutorExit(executor, HOST, true, ExitCodes.explain(status)));
            }
        });
    }

    private static void kill(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        // Through the handle, which leaves the pipe open for its last words.
        process.toHandle().destroyForcibly();
    }
}
