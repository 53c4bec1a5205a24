package dev.bobbin.engine.sort;

import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Blocks;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.codec.ValueWriter;
import dev.bobbin.engine.plan.Part;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gathers values into one {@link Group} after another, on disk once they are over a limit. */
public final class GroupBuilder {
    private static final long MOST_IN_MEMORY = 16 << 20;

    private final Part part;
    private final long limitBytes;
    private final ValueWriter writer;
    private final ByteWriter out = new ByteWriter(64);
    private @Nullable BlockWriter overflow;
    private long count;

    public GroupBuilder(Part part, long limitBytes) {
        this.part = part;
        this.limitBytes = Math.min(limitBytes, MOST_IN_MEMORY);
        this.writer = part.codecs().referringWriter();
    }

    public void add(@Nullable Object value) throws IOException {
        if (overflow != null) {
            overflow.write(0, value);
        } else {
            writer.write(out, value);
        }
        added();
    }

    void addPacked(Chunk source, int start, int end) throws IOException {
        if (overflow != null) {
            overflow.copy(0, source, start, end);
        } else {
            writer.classes().addAll(source.classes());
            out.writeRaw(source.bytes(), start, end - start);
        }
        added();
    }

    /** Returns what has been added, and starts on the next group. */
    public <T extends @Nullable Object> Group<T> finish() throws IOException {
        var group = overflow == null
                ? new Group<T>(count, writer.cut(out))
                : new Group<T>(count, spilled(part.finishSpill(overflow)));
        overflow = null;
        count = 0;
        return group;
    }

    private Group.Spilled spilled(Blocks blocks) {
        var codecs = part.codecs();
        return new Group.Spilled(blocks.checksum(), () -> blocks.read(0, codecs));
    }

    private void added() throws IOException {
        count++;
        if (overflow == null && out.size() > limitBytes) {
            overflow = part.newSpill(1, limitBytes);
            overflow.copyAll(Chunks.of(writer.cut(out)));
        }
    }
}
