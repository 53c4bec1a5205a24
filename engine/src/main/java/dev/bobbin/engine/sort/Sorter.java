package dev.bobbin.engine.sort;

import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Blocks;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.ValueReader;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts any number of pairs, stably, within a budget. Whenever that is used up, a sorted run goes to disk. */
final class Sorter {
    private static final int MOST_RUNS_AT_ONCE = 128;

    private final SortOrder order;
    private final Part part;
    private final long budgetBytes;
    private final List<Blocks> runs = new ArrayList<>();
    private SortBuffer buffer;
    private int largestChunk = BlockWriter.CHUNK_BYTES;

    private Sorter(SortOrder order, Part part, long budgetBytes) {
        this.order = order;
        this.part = part;
        this.budgetBytes = budgetBytes;
        this.buffer = new SortBuffer(order);
    }

    static Cursor sort(Flow<?> pairs, SortOrder order, Part part, long budgetBytes) throws Exception {
        var sorter = new Sorter(order, part, budgetBytes);
        var chunks = PackedFlow.chunksOf(pairs);
        if (chunks == null) {
            sorter.pack(pairs);
        } else {
            for (var chunk = chunks.next(true); chunk != null; chunk = chunks.next(true)) {
                sorter.add(chunk);
            }
        }
        return sorter.finish();
    }

    private void pack(Flow<?> pairs) throws Exception {
        var writer = part.codecs().referringWriter();
        var out = new ByteWriter(256);
        pairs.drain(pair -> {
            writer.write(out, pair);
            if (out.size() >= BlockWriter.CHUNK_BYTES) {
                add(writer.cut(out));
            }
        });
        add(writer.cut(out));
    }

    private void add(Chunk chunk) throws IOException {
        part.task().checkAlive();
        largestChunk = Math.max(largestChunk, chunk.size());
        for (var pairs = chunk.reader(); buffer.addUntilFull(chunk, pairs, budgetBytes - budgetBytes / 8); ) {
            spillBuffer();
        }
    }

    private void spillBuffer() throws IOException {
        runs.add(spill(buffer.sorted()));
        buffer = buffer.successor();
    }

    private Blocks spill(Cursor pairs) throws IOException {
        var out = part.newSpill(1, budgetBytes / 8);
        while (pairs.advance()) {
            part.task().checkAlive();
            var pair = pairs.chunk().readerAt(pairs.start);
            pair.skip();
            out.copy(0, pairs.chunk(), pairs.start, pair.position());
        }
        return part.finishSpill(out);
    }

    private Cursor finish() throws IOException {
        // Each open run has a buffer for its chunks.
        int atOnce = Math.clamp(budgetBytes / (4L * largestChunk), 2, MOST_RUNS_AT_ONCE);
        if (runs.size() > atOnce / 2) {
            spillBuffer();
        }
        while (runs.size() > atOnce) {
            // Neighbours are merged, which keeps equal keys in order.
            for (int first = 0; first + 1 < runs.size() && runs.size() > atOnce; first++) {
                var merged = runs.subList(first, Math.min(first + atOnce, runs.size()));
                var longer = spill(new Merge(open(merged), order));
                merged.clear();
                merged.add(longer);
            }
        }
        var cursors = open(runs);
        cursors.add(buffer.sorted());
        return cursors.size() == 1 ? cursors.getFirst() : new Merge(cursors, order);
    }

    private List<Cursor> open(List<Blocks> some) throws IOException {
        var cursors = new ArrayList<Cursor>();
        for (var run : some) {
            cursors.add(new RunCursor(part.task().own(run.read(0, part.codecs())), order));
            // It stays readable while it is open, and its space is free as soon as it is not.
            run.delete();
        }
        return cursors;
    }

    private static final class RunCursor extends Cursor {
        private final Chunks chunks;
        private final SortOrder order;
        private @Nullable ValueReader pairs;

        RunCursor(Chunks chunks, SortOrder order) {
            this.chunks = chunks;
            this.order = order;
        }

        @Override
        boolean advance() throws IOException {
            var reader = pairs;
            var current = reader != null && reader.hasNext() ? chunk() : chunks.next(false);
            if (current == null) {
                return false;
            }
            if (reader == null || !reader.hasNext()) {
                reader = current.reader();
                pairs = reader;
            }
            int position = reader.position();
            reader.enterPair();
            moveTo(order.prefix(reader.<@Nullable Object>next()), current, position);
            reader.skip();
            return true;
        }
    }
}
