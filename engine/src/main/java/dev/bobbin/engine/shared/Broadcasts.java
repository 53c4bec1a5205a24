package dev.bobbin.engine.shared;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Fetch;
import dev.bobbin.engine.block.Locator;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Codecs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The broadcast values of one executor, each fetched when a task first needs it. */
public final class Broadcasts {
    private static final class Slot {
        final ReentrantLock fetching = new ReentrantLock();
        volatile @Nullable Object @Nullable [] value;
    }

    private final Fetch.Access access;
    private final Locator locator;
    private final Codecs codecs;
    private final Scratch scratch;
    private final Map<Integer, Slot> slots = new ConcurrentHashMap<>();

    public Broadcasts(Fetch.Access access, Locator locator, Codecs codecs, Scratch scratch) {
        this.access = access;
        this.locator = locator;
        this.codecs = codecs;
        this.scratch = scratch;
    }

    public void drop(int id) {
        slots.remove(id);
    }

    @Nullable
    Object value(Integer id, String site) {
        var slot = slots.get(id);
        var value = slot == null ? null : slot.value;
        return (value != null ? value : load(id, site))[0];
    }

    /** Gets the value without keeping it. */
    @Nullable
    Object fetch(int id, String site) throws IOException, InterruptedException {
        while (true) {
            try (var request = locator.request(id, 0)) {
                var chunk = switch (request.ask(true)) {
                    case Whereabouts.Content(byte[] bytes, boolean shared) ->
                        shared ? share(id, codecs.chunk(bytes), request) : codecs.chunk(bytes);
                    case Whereabouts.Held held -> fetchFrom(held, id, request);
                    case Whereabouts.Gone _, Whereabouts.ToCompute _ ->
                        throw new TaskAbort(
                                "The value of " + site
                                        + " was destroyed, or belongs to another Bobbin. Destroy a broadcast only after the last job that needs it.",
                                null);
                };
                if (chunk != null) {
                    request.close();
                    return chunk.reader().<@Nullable Object>next();
                }
            }
        }
    }

    private @Nullable Object[] load(int id, String site) {
        var slot = slots.computeIfAbsent(id, _ -> new Slot());
        try {
            slot.fetching.lockInterruptibly();
            try {
                var value = slot.value;
                if (value == null) {
                    value = new @Nullable Object[] {fetch(id, site)};
                    slot.value = value;
                }
                return value;
            } finally {
                slot.fetching.unlock();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for the value of " + site);
        }
    }

    /** Returns null if the holder has failed, in which case the driver names another. */
    private @Nullable Chunk fetchFrom(Whereabouts.Held held, int id, Locator.Request request) throws IOException {
        Chunk chunk;
        try (var fetch = Fetch.of(access, held, codecs)) {
            chunk = requireNonNull(fetch.next(true));
            fetch.next(false);
        } catch (IOException _) {
            request.unreadable(held);
            return null;
        }
        return share(id, chunk, request);
    }

    private Chunk share(int id, Chunk chunk, Locator.Request request) throws IOException {
        try (var out = new BlockWriter(1, codecs, scratch, 0, BlockWriter.Keeping.NOTHING);
                var reservation = access.store().reserve()) {
            out.copyAll(Chunks.of(chunk));
            long number = access.store().newNumber();
            reservation.store(id, number, out.finish());
            request.stored(number, chunk.size(), TaskTallies.NO_UPDATES);
        }
        return chunk;
    }
}
