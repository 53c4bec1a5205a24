package dev.bobbin.engine.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.bobbin.BobbinException;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.closure.Bindings;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.closure.QuickLambda;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Runs the one plain task that is a partition's content, and returns its result or what it threw. */
public record RunCall() implements Terminal<@Nullable Object> {
    /** Packs a {@code Callable} or a {@code Runnable}, in the quickest form that copies it faithfully. */
    public static byte[] pack(Object task, boolean isCallable, Codecs codecs) throws IOException {
        var parts = QuickLambda.partsOf(task);
        if (parts.isEmpty() || !parts.stream().allMatch(Codecs::isConstant)) {
            var bytes = new ByteArrayOutputStream(512);
            Closures.write(Bindings.attachTo(task), bytes);
            parts = new ArrayList<>(List.of(bytes.toByteArray()));
        }
        parts.add(isCallable);
        return codecs.pack(parts);
    }

    /** Completes the future as the task ended. */
    public static <T extends @Nullable Object> void unpack(
            byte[] result, Environment environment, CompletableFuture<T> future) {
        var reader = environment.codecs().chunk(result).reader();
        var summary = reader.<@Nullable String>next();
        if (summary == null) {
            future.complete(reader.<T>next());
        } else {
            var thrown = requireNonNullElseGet(
                    Closures.readException(reader.<byte[]>next(), environment.loader()),
                    () -> new BobbinException(summary));
            // A future gives these two a meaning of its own.
            future.completeExceptionally(
                    thrown instanceof CancellationException || thrown instanceof CompletionException
                            ? new CompletionException(thrown)
                            : thrown);
        }
    }

    @Override
    public byte[] consume(Flow<@Nullable Object> records, Part part) throws Exception {
        var parts = new ArrayList<@Nullable Object>();
        records.drain(parts::add);
        Object result;
        try {
            // A task that was cancelled before its launch has no content.
            result = parts.isEmpty() ? null : call(parts, part.task().environment());
        } catch (Throwable thrown) {
            return part.codecs().pack(List.of(Closures.describe(thrown), Closures.writeException(thrown)));
        }
        return part.codecs().pack(Arrays.<@Nullable Object>asList(null, result));
    }

    private static @Nullable Object call(List<@Nullable Object> parts, Environment environment) throws Throwable {
        boolean isCallable = (Boolean) requireNonNull(parts.removeLast());
        if (!(parts.getFirst() instanceof byte[] serialized)) {
            var result = environment
                    .service(QuickLambda.class, home -> new QuickLambda(home.loader()))
                    .call(parts);
            return isCallable ? result : null;
        }
        var task = Bindings.codeOf(Closures.read(serialized, environment.loader()));
        return (isCallable ? (Callable<?>) task : java.util.concurrent.Executors.callable((Runnable) task)).call();
    }
}
