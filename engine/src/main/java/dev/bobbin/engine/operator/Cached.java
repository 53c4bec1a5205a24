package dev.bobbin.engine.operator;

import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Blocks;
import dev.bobbin.engine.block.Fetch;
import dev.bobbin.engine.block.Locator;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a partition from the executor that has it. If none has, it computes it and keeps it here. */
public record Cached<T extends @Nullable Object>(int cache, boolean inMemory) implements Operator<T> {
    @Override
    public Flow<T> open(Part part) throws Exception {
        var task = part.task();
        while (true) {
            try (var request = task.locator().request(cache, part.partition())) {
                // A speculative copy must not wait for the slow task that it is there to overtake.
                var whereabouts = request.ask(task.attempt() == 0);
                if (whereabouts instanceof Whereabouts.Gone) {
                    return part.<T>input(0);
                }
                var chunks = whereabouts instanceof Whereabouts.Held held
                        ? read(held, part, request)
                        : compute(part, request);
                if (chunks != null) {
                    return new PackedFlow<T>(task.own(chunks), task);
                }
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
            var chunks = localCopy(held, part).read(0, part.codecs());
            task.own(chunks);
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
    private static Blocks localCopy(Whereabouts.Held held, Part part) throws IOException {
        var task = part.task();
        if (held.holder().executor() == task.blocks().executor()) {
            return task.blocks().store().get(held.block());
        }
        try (var fetch = task.own(Fetch.of(task.blocks(), held, part.codecs()));
                var copy = new BlockWriter(1, part.codecs(), task.scratch(), part.budgetBytes(), (_, whole) -> whole)) {
            copy.copyAll(fetch);
            return part.finishSpill(copy);
        }
    }
}
