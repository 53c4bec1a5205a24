package dev.bobbin.engine.task;

import dev.bobbin.engine.closure.Bindings;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.plan.StageCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A stage's code, which is decoded once if nothing in it can change, and else anew for each task. */
final class DecodedCode {
    /** A program that runs jobs in a loop sends the same few pieces of code again and again. */
    static final class Cache {
        private static final int ENTRIES = 32;
        private static final int LARGEST_BYTES = 16 << 10;

        private final ClassLoader loader;
        /** Least recently used first. */
        private final SequencedMap<ByteBuffer, DecodedCode> recent = new LinkedHashMap<>(ENTRIES, 1, true);

        Cache(ClassLoader loader) {
            this.loader = loader;
        }

        DecodedCode of(byte[] bytes) {
            if (bytes.length > LARGEST_BYTES) {
                return new DecodedCode(bytes, loader);
            }
            var code = recent.computeIfAbsent(ByteBuffer.wrap(bytes), _ -> new DecodedCode(bytes, loader));
            if (recent.size() > ENTRIES) {
                recent.pollFirstEntry();
            }
            return code;
        }
    }

    private final byte[] bytes;
    private final ClassLoader loader;
    private volatile @Nullable Object shared;
    private volatile boolean mutable;

    private DecodedCode(byte[] bytes, ClassLoader loader) {
        this.bytes = bytes;
        this.loader = loader;
    }

    StageCode forOneTask() throws IOException, ClassNotFoundException {
        var sent = shared;
        if (sent instanceof Bindings bindings) {
            bindings.bind();
        } else if (sent == null) {
            sent = Closures.read(bytes, loader);
            var code = (StageCode) Bindings.codeOf(sent);
            mutable = mutable
                    || !Closures.isDeeplyImmutable(List.of(code.operators(), code.terminal()))
                    || (sent instanceof Bindings bindings && !bindings.areImmutable());
            if (!mutable) {
                shared = sent;
            }
        }
        return (StageCode) Bindings.codeOf(sent);
    }
}
