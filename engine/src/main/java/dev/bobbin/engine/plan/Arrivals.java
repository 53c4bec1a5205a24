package dev.bobbin.engine.plan;

import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.codec.LargeGroups;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Passes on the chunks of records, and puts the {@link LargeGroups} that come between them on the task's disk. */
final class Arrivals implements Chunks {
    private final Chunks source;
    private final TaskScope task;

    Arrivals(Chunks source, TaskScope task) {
        this.source = source;
        this.task = task;
    }

    @Override
    public @Nullable Chunk next(boolean kept) throws IOException {
        var chunk = source.next(kept);
        for (var first = LargeGroups.Slice.in(chunk); first != null; first = LargeGroups.Slice.in(chunk)) {
            chunk = storeGroup(first, kept);
        }
        return chunk;
    }

    /** Returns the chunk that follows the group. */
    private @Nullable Chunk storeGroup(LargeGroups.Slice first, boolean kept) throws IOException {
        var codecs = task.environment().codecs();
        try (var out = new BlockWriter(1, codecs, task.scratch(), 0, BlockWriter.Keeping.NOTHING)) {
            Chunk chunk;
            var slice = first;
            do {
                task.checkAlive();
                out.copy(
                        0,
                        slice.values(),
                        slice.values().start(),
                        slice.values().end());
                chunk = source.next(kept);
                slice = LargeGroups.Slice.in(chunk);
            } while (slice != null && !slice.isFirst());
            var blocks = out.finish();
            task.own(blocks::delete);
            task.largeGroups().add(new Group.Spilled(first.group(), () -> blocks.read(0, codecs)));
            return chunk;
        }
    }
}
