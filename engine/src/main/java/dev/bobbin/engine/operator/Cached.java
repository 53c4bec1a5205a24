package dev.bobbin.engine.operator;

import dev.bobbin.common.net.Connection;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Fetch;
import dev.bobbin.engine.block.Locator;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a partition from the executor that has it. If none has, it computes it and keeps it here. */
public record Cached<T extends @Nullable Object>(int cache, boolean inMemory) implements Operator<T> {
    @Override
    public Flow<T> open(Part part) throws Exception {
        var task = part.task();
        while (true) {
            try (var request = task.locator().request(cache, part.partition())) {
                // A speculative copy must not wait for the slow task that it is there to overtake.
                boolean patient = task.attempt() == 0;
                var whereabouts = request.ask(patient);
                if (whereabouts instanceof Whereabouts.Gone) {
                    return part.<T>input(0);
                }
                var chunks = whereabouts instanceof Whereabouts.Held held
                        ? read(held, part, request)
                        : compute(part, request);
                // Unless it has waited, another task may have stored its copy first, and that is the one to read.
                if (chunks != null && (patient || whereabouts instanceof Whereabouts.Held)) {
                    return new PackedFlow<T>(task.own(chunks), task);
                }
                Optional.ofNullable(chunks).ifPresent(Connection::closeQuietly);
            }
        }
    }

    @Override
    public Appetite appetite() {
        return Appetite.GATHERS;
    }

    private Chunks compute(Part part, Locator.Request request) throws Exception {
        var task = part.task();
        var store = task.blocks().store();
        // What this adds to accumulators counts when the partition is first stored, whatever becomes of the task.
        var earlier = task.tallies().setAside();
        var records = part.<T>input(0);
        try (var memory = store.reserve();
                var out = new BlockWriter(
                        1,
                        part.codecs(),
                        task.scratch(),
                        part.budgetBytes(),
                        (bytes, _) -> inMemory && memory.grow(bytes))) {
            PackedFlow.<T>store(records, out);
            task.checkSound();
            var blocks = out.finish();
            var chunks = blocks.read(0, part.codecs());
            long number = store.newNumber();
            memory.store(cache, number, blocks);
            request.stored(number, blocks.size(0), task.tallies().take());
            earlier.restore();
            return chunks;
        }
    }

    /** Returns null if the copy is lost. */
    private static @Nullable Chunks read(Whereabouts.Held held, Part part, Locator.Request request) {
        var task = part.task();
        try {
            var chunks = task.own(
                    held.holder().executor() == task.blocks().executor()
                            ? task.blocks().store().get(held.block()).read(0, part.codecs())
                            : fetch(held, part));
            return kept -> {
                try {
                    return chunks.next(kept);
                } catch (IOException e) {
                    // The next attempt computes it again.
                    request.unreadable(held);
                    throw e;
                }
            };
        } catch (IOException _) {
            task.checkAlive();
            request.unreadable(held);
            return null;
        }
    }

    /** Another executor's copy is fetched whole before a record is given, since it could be lost halfway. */
    private static Chunks fetch(Whereabouts.Held held, Part part) throws IOException {
        var task = part.task();
        try (var fetch = task.own(Fetch.of(task.blocks(), held, part.codecs()));
                var copy = part.newSpill(1, part.budgetBytes())) {
            copy.copyAll(fetch);
            var blocks = part.finishSpill(copy);
            var chunks = blocks.read(0, part.codecs());
            // It stays readable while it is open.
            blocks.delete();
            return chunks;
        }
    }
}
