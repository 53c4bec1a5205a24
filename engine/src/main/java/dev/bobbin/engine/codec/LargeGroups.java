package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.bobbin.TaskContext;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The groups on disk that one task's packed records refer to. Such a group may be larger than the heap, so a record holds
 * only its number. Where the record leaves the task, the group's values go before it, as parts: chunks of their own that
 * start with {@code [PART][number][whether it is the first]}.
 */
public final class LargeGroups {
    private static final int PART_HEADER_BYTES = 2 + Long.BYTES;

    /** A task. */
    public interface Holder {
        LargeGroups largeGroups();
    }

    /** Some of a group's values. */
    public record Slice(long group, boolean isFirst, Chunk values) {
        /** Returns null for a chunk of records. */
        public static @Nullable Slice in(@Nullable Chunk chunk) {
            if (chunk == null || chunk.size() == 0 || chunk.bytes()[chunk.start()] != Tag.PART) {
                return null;
            }
            var header = new ByteReader(chunk.bytes(), chunk.start() + 1, PART_HEADER_BYTES - 1);
            return new Slice(
                    header.readLong(),
                    header.readByte() != 0,
                    new Chunk(
                            chunk.codecs(),
                            chunk.classes(),
                            chunk.bytes(),
                            chunk.start() + PART_HEADER_BYTES,
                            chunk.end()));
        }

        public Chunk toChunk() {
            var out = new ByteWriter(PART_HEADER_BYTES + values.size());
            out.writeByte(Tag.PART);
            out.writeLong(group);
            out.writeByte(isFirst ? 1 : 0);
            out.writeRaw(values.bytes(), values.start(), values.size());
            return new Chunk(values.codecs(), values.classes(), out.array(), 0, out.size());
        }
    }

    private final Map<Long, Group.Spilled> groups = new HashMap<>();

    static LargeGroups current() {
        return ((Holder) TaskContext.current()).largeGroups();
    }

    public void add(Group.Spilled values) {
        groups.put(values.number(), values);
    }

    Group.Spilled find(long number) {
        return requireNonNull(groups.get(number));
    }
}
