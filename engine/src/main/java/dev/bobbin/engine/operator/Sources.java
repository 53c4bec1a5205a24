package dev.bobbin.engine.operator;

import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import org.jspecify.annotations.Nullable;

/** Operators with no input in their stage. */
public final class Sources {
    private Sources() {}

    /** Values that the driver packed into the split. */
    public record Given<T extends @Nullable Object>() implements Operator<T> {
        @Override
        public Flow<T> open(Part part) {
            return new PackedFlow<T>(Chunks.of(part.codecs().chunk(part.split())), part.task());
        }
    }

    /** The output of a map stage. */
    public record Shuffled<T extends @Nullable Object>(int stage) implements Operator<T> {
        @Override
        public Flow<T> open(Part part) {
            return new PackedFlow<T>(part.task().readShuffle(stage, part.partition()), part.task());
        }
    }
}
