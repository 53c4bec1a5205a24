package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.net.Connection;
import java.io.IOException;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The values of one key, which stay packed, in memory or on disk, until they are read. */
public final class Group<T extends @Nullable Object> extends AbstractCollection<T> implements Serializable {
    /**
     * Values that are on disk until the end of the task.
     *
     * @param number depends only on the values, so that a rerun gives the same bytes
     */
    public record Spilled(long number, Opener opener) {}

    /** Reads values from their start. */
    public interface Opener {
        Chunks open() throws IOException;
    }

    private final transient long count;

    // It has one or the other.
    private final transient @Nullable Chunk inMemory;
    private final transient @Nullable Spilled spilled;

    public Group(long count, Chunk values) {
        this.count = count;
        this.inMemory = values;
        this.spilled = null;
    }

    public Group(long count, Spilled values) {
        this.count = count;
        this.inMemory = null;
        this.spilled = values;
    }

    public long count() {
        return count;
    }

    /** Whether its values take so little room that they may all be unpacked at once. */
    public boolean isSmall() {
        return inMemory != null && inMemory.size() < 64 << 10;
    }

    @Override
    public int size() {
        return Math.clamp(count, 0, Integer.MAX_VALUE);
    }

    @Override
    public Iterator<T> iterator() {
        return new Iterator<>() {
            private @Nullable ValueReader values = inMemory == null ? null : inMemory.reader();
            private @Nullable Chunks chunks;
            private long left = count;

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public T next() {
                if (left == 0) {
                    throw new NoSuchElementException();
                }
                left--;
                T value = (values != null && values.hasNext() ? values : readOn()).<T>next();
                if (left == 0 && chunks != null) {
                    Connection.closeQuietly(chunks);
                }
                return value;
            }

            private ValueReader readOn() {
                try {
                    chunks = chunks != null
                            ? chunks
                            : requireNonNull(spilled).opener().open();
                    values = requireNonNull(chunks.next(false)).reader();
                    return values;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    @Nullable
    Chunk inMemory() {
        return inMemory;
    }

    @Nullable
    Spilled spilled() {
        return spilled;
    }

    @Serial
    private Object writeReplace() {
        return new ArrayList<T>(this);
    }
}
