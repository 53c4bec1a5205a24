package dev.bobbin.engine.sort;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.ValueReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Walks packed pairs in order. The fields describe the current one, and hold until the next {@link #advance}. */
abstract class Cursor {
    long prefix;

    /** Where the pair starts in the bytes of {@link #chunk}. */
    int start;

    private @Nullable Chunk chunk;

    /** Returns false, having freed what it held, if there is no further pair. */
    abstract boolean advance() throws IOException;

    final Chunk chunk() {
        return requireNonNull(chunk);
    }

    final void moveTo(long newPrefix, Chunk newChunk, int newStart) {
        prefix = newPrefix;
        chunk = newChunk;
        start = newStart;
    }

    /** A reader whose next values are the key and the value. */
    final ValueReader enter() {
        var reader = chunk().readerAt(start);
        reader.enterPair();
        return reader;
    }
}
