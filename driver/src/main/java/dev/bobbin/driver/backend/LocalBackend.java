package dev.bobbin.driver.backend;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.protocol.ToDriver.Hello;
import dev.bobbin.common.protocol.ToExecutor;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.task.TaskRunner;
import dev.bobbin.engine.task.Workshop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One executor inside this JVM. Functions and records are serialized just as on a cluster. */
public final class LocalBackend implements Backend {
    private final Environment environment;

    private @Nullable BackendEvents events;
    private @Nullable TaskRunner runner;
    private int executor;

    public LocalBackend(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void start(BackendEvents listener) {
        events = listener;
        int id = ++executor;
        int cores = environment.settings().get(Keys.EXECUTOR_CORES);
        var identity =
                new Workshop.Identity("driver", id, cores, Runtime.getRuntime().maxMemory());
        runner = new TaskRunner(Workshop.of(
                identity,
                environment,
                Scratch.inTemporaryDirectory(),
                null,
                message -> listener.received(id, message)));
        listener.received(id, new Hello(id, "localhost", "", cores, 0));
    }

    @Override
    public void send(int id, List<ToExecutor> messages) {
        if (id == executor) {
            messages.forEach(requireNonNull(runner)::handle);
        }
    }

    @Override
    public void request(Demand demand) {}

    /** A thread cannot be stopped, so the one that will not is left behind with its executor. */
    @Override
    public void dismiss(int id) {
        close();
        start(requireNonNull(events));
    }

    @Override
    public void close() {
        requireNonNull(runner).close();
    }
}
