package dev.bobbin.driver.service;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.Pair;
import dev.bobbin.common.Threads;
import dev.bobbin.driver.loop.Call;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.operator.RunCall;
import dev.bobbin.scheduler.Failure;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The future of one task. It is completed on a thread of its own, so that what depends on it holds up no other. */
final class CallFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final transient Environment environment;
    private final transient EventLoop loop;
    private final transient Admission admission;
    private final transient @Nullable T fixedResult;
    private final int bytes;

    /** Until the end. The task is kept since the broadcasts that it holds must stay reachable. */
    private transient volatile @Nullable Pair<Object, Call> underWay;

    CallFuture(
            Object task, byte[] content, @Nullable T fixedResult, Map<String, String> properties, CallService service) {
        this.environment = service.environment;
        this.loop = service.loop;
        this.admission = service.admission;
        this.fixedResult = fixedResult;
        this.bytes = content.length;
        this.underWay = Pair.of(task, new Call(content, properties, this::ended));
    }

    int bytes() {
        return bytes;
    }

    Call call() {
        return requireNonNull(underWay).value();
    }

    /** Returns the program's task, if that has not started and now never will. */
    Optional<Object> withhold() {
        var known = underWay;
        return known != null && known.value().withhold() ? Optional.of(known.key()) : Optional.empty();
    }

    @Override
    public boolean cancel(boolean interrupt) {
        var known = underWay;
        if (known != null) {
            var _ = known.value().withhold();
        }
        boolean cancelled = super.cancel(interrupt);
        if (known != null) {
            loop.cancel(known.value(), interrupt);
        }
        return cancelled;
    }

    @Override
    public boolean complete(@Nullable T value) {
        return super.complete(fixedResult != null ? fixedResult : value);
    }

    private void ended(Job.Ending ending) {
        underWay = null;
        Threads.startVirtual("future", () -> {
            admission.finished(this);
            try {
                settle(ending);
            } catch (RuntimeException | Error e) {
                completeExceptionally(e);
            } finally {
                admission.completed(this);
            }
        });
    }

    private void settle(Job.Ending ending) {
        switch (ending) {
            case Job.Ending.Finished(byte[][] results) -> {
                loop.totals().applyWaiting();
                RunCall.<T>unpack(results[0], environment, this);
            }
            case Job.Ending.Failed(Failure failure) ->
                completeExceptionally(new BobbinException(
                        failure.message(), Closures.readException(failure.exception(), environment.loader())));
            case Job.Ending.Cancelled(String reason) ->
                completeExceptionally(new CancellationException("The task was cancelled: " + reason + "."));
        }
    }
}
