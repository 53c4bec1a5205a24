package dev.bobbin.engine.codec;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A series of chunks that is read once. It frees what it holds on reaching its end. */
@FunctionalInterface
public interface Chunks extends Closeable {
    /** Returns null at the end. Unless the chunk is to be {@code kept}, it is valid only until the next call. */
    @Nullable
    Chunk next(boolean kept) throws IOException;

    @Override
    default void close() throws IOException {}

    static Chunks of(Chunk only) {
        var rest = new ArrayDeque<>(List.of(only));
        return _ -> rest.poll();
    }
}
