package dev.bobbin.engine.sort;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key with its values in each input. The inputs are sorted by the keys' hashes and then walked side by side,
 * so only the current key's values are ever gathered, and none is unpacked until it is read.
 */
public record CoGroup<K extends @Nullable Object>() implements Operator<Pair<K, Group<?>[]>> {
    @Override
    public Flow<Pair<K, Group<?>[]>> open(Part part) throws Exception {
        var sides = new @Nullable Cursor[part.inputs()];
        long budget = part.budgetBytes() - part.budgetBytes() / 4;
        for (int side = 0; side < sides.length; side++) {
            var sorted = Sorter.sort(part.input(side), SortOrder.BY_HASH, part, budget / sides.length);
            sides[side] = sorted.advance() ? sorted : null;
        }
        return new Walk<K>(sides, part);
    }

    @Override
    public Appetite appetite() {
        return Appetite.GATHERS;
    }

    /** One of the keys that have the current hash. */
    private static final class Gathering {
        final ByteWriter packedKey = new ByteWriter(16);
        final GroupBuilder[] sides;

        @Nullable
        Object key;

        Gathering(int inputs, Part part) {
            sides = new GroupBuilder[inputs];
            Arrays.setAll(sides, _ -> new GroupBuilder(part, part.budgetBytes() / 16 / inputs));
        }
    }

    private static final class Walk<K extends @Nullable Object> implements Flow<Pair<K, Group<?>[]>> {
        /** Null once a side has ended. */
        private final @Nullable Cursor[] sides;

        private final Part part;

        /** The first {@code gathered} are in use, and the first {@code given} of those are done with. */
        private final List<Gathering> keys = new ArrayList<>();

        private int gathered;
        private int given;

        Walk(@Nullable Cursor[] sides, Part part) {
            this.sides = sides;
            this.part = part;
        }

        @Override
        @SuppressWarnings({"unchecked", "NullAway"}) // The inputs' keys are of that type.
        public boolean step(Sink<? super Pair<K, Group<?>[]>> sink) throws Exception {
            if (given == gathered && !gatherNextHash()) {
                return false;
            }
            var next = keys.get(given++);
            var groups = new Group<?>[sides.length];
            for (int side = 0; side < groups.length; side++) {
                groups[side] = next.sides[side].finish();
            }
            sink.accept(new Pair<>((K) next.key, groups));
            return true;
        }

        private boolean gatherNextHash() throws IOException {
            gathered = 0;
            given = 0;
            long hash = Long.MAX_VALUE;
            for (var cursor : sides) {
                hash = cursor == null ? hash : Math.min(hash, cursor.prefix);
            }
            for (int side = 0; side < sides.length; side++) {
                var cursor = sides[side];
                while (cursor != null && cursor.prefix == hash) {
                    part.task().checkAlive();
                    gather(cursor, side);
                    cursor = cursor.advance() ? cursor : null;
                }
                sides[side] = cursor;
            }
            return gathered > 0;
        }

        private void gather(Cursor cursor, int side) throws IOException {
            var pair = cursor.enter();
            int keyStart = pair.position();
            pair.skip();
            int keyEnd = pair.position();
            pair.skip();
            gatheringFor(cursor.chunk(), keyStart, keyEnd)
                    .sides[side]
                    .addPacked(cursor.chunk(), keyEnd, pair.position());
        }

        private Gathering gatheringFor(Chunk chunk, int start, int end) {
            for (int i = 0; i < gathered; i++) {
                var known = keys.get(i).packedKey;
                if (Arrays.equals(known.array(), 0, known.size(), chunk.bytes(), start, end)) {
                    return keys.get(i);
                }
            }
            // Equal keys may have other bytes, as sets in another order do.
            @Nullable Object key = chunk.readerAt(start).<@Nullable Object>next();
            for (int i = 0; i < gathered; i++) {
                if (Contents.equal(keys.get(i).key, key)) {
                    return keys.get(i);
                }
            }
            if (gathered == keys.size()) {
                keys.add(new Gathering(sides.length, part));
            }
            var fresh = keys.get(gathered++);
            fresh.key = key;
            fresh.packedKey.truncate(0);
            fresh.packedKey.writeRaw(chunk.bytes(), start, end - start);
            return fresh;
        }
    }
}
