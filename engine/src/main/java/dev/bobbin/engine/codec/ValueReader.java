package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.engine.TaskAbort;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ValueWriter} packed. */
public final class ValueReader {
    private final Chunk chunk;
    private final ByteReader in;

    ValueReader(Chunk chunk, int position) {
        this.chunk = chunk;
        this.in = new ByteReader(chunk.bytes(), position, chunk.end() - position);
    }

    public boolean hasNext() {
        return in.hasRemaining();
    }

    /** Where the next value starts in the chunk's bytes. */
    public int position() {
        return in.position();
    }

    /** The plan that has the value read also had it written, so it knows the type. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    public <T extends @Nullable Object> T next() {
        return (T) read();
    }

    /** Steps into a pair, whose key and value are then the next two values. */
    public void enterPair() {
        if (in.readByte() != Tag.PAIR) {
            throw new TaskAbort(
                    "A dataset of pairs holds a record that is null. Give it a key, or filter it out.", null);
        }
    }

    /** Passes over the next value without making it. */
    public void skip() {
        byte tag = in.readByte();
        switch (tag) {
            case Tag.NULL -> {}
            case Tag.STRING -> in.skipString();
            case Tag.DOUBLE -> in.skip(Double.BYTES);
            case Tag.BYTES, Tag.OTHER -> in.skip(in.readCount());
            case Tag.LONG, Tag.INT, Tag.BOOLEAN, Tag.FLOAT, Tag.SHORT, Tag.BYTE, Tag.CHAR -> in.readNumber();
            default -> skipComposite(tag);
        }
    }

    private void skipComposite(byte tag) {
        switch (tag) {
            case Tag.PAIR -> skipValues(2);
            case Tag.OPTIONAL -> skip();
            case Tag.RECORD -> skipValues(requireNonNull(readClass().shape).size());
            case Tag.ARRAY_LIST, Tag.IMMUTABLE_LIST -> skipValues(in.readCount());
            case Tag.INTS -> in.skip(in.readCount() * Integer.BYTES);
            case Tag.LONGS, Tag.DOUBLES -> in.skip(in.readCount() * Long.BYTES);
            case Tag.ENUM -> {
                in.skip(Integer.BYTES);
                in.readNumber();
            }
            case Tag.ARRAY -> {
                in.skip(Integer.BYTES);
                skipValues(in.readCount());
            }
            case Tag.GROUP -> {
                in.readNumber();
                in.skip(in.readInt());
            }
            case Tag.LARGE_GROUP -> {
                in.readNumber();
                in.skip(Long.BYTES);
            }
            default -> throw unknown(tag);
        }
    }

    private void skipValues(int count) {
        for (int i = 0; i < count; i++) {
            skip();
        }
    }

    private @Nullable Object read() {
        byte tag = in.readByte();
        return switch (tag) {
            case Tag.STRING -> in.readString();
            case Tag.LONG -> in.readNumber();
            case Tag.INT -> (int) in.readNumber();
            case Tag.DOUBLE -> Double.longBitsToDouble(in.readLong());
            default -> readRarer(tag);
        };
    }

    private @Nullable Object readRarer(byte tag) {
        return switch (tag) {
            case Tag.NULL -> null;
            case Tag.PAIR -> new Pair<@Nullable Object, @Nullable Object>(read(), read());
            case Tag.BYTES -> in.readBytes();
            case Tag.BOOLEAN -> in.readNumber() != 0;
            case Tag.FLOAT -> Float.intBitsToFloat((int) in.readNumber());
            case Tag.SHORT -> (short) in.readNumber();
            case Tag.BYTE -> (byte) in.readNumber();
            case Tag.CHAR -> (char) in.readNumber();
            case Tag.INTS, Tag.LONGS, Tag.DOUBLES -> readNumbers(tag, in.readCount());
            case Tag.ENUM -> readClass().constants[(int) in.readNumber()];
            case Tag.RECORD -> {
                var shape = requireNonNull(readClass().shape);
                yield shape.make(fill(new Object[shape.size()]));
            }
            case Tag.ARRAY -> fill((Object[]) Array.newInstance(readClass().type, in.readCount()));
            case Tag.ARRAY_LIST -> new ArrayList<>(Arrays.asList(fill(new Object[in.readCount()])));
            case Tag.IMMUTABLE_LIST ->
                Arrays.stream(fill(new Object[in.readCount()])).toList();
            case Tag.OPTIONAL -> Optional.ofNullable(read());
            case Tag.GROUP -> readGroup();
            case Tag.LARGE_GROUP ->
                new Group<>(in.readNumber(), LargeGroups.current().find(in.readLong()));
            case Tag.OTHER -> chunk.codecs().objects().decode(in.readBytes());
            default -> throw unknown(tag);
        };
    }

    private Object readNumbers(byte tag, int count) {
        var bytes = ByteBuffer.wrap(chunk.bytes()).position(in.position());
        in.skip(count * (tag == Tag.INTS ? Integer.BYTES : Long.BYTES));
        return switch (tag) {
            case Tag.INTS ->
                IntBuffer.allocate(count).put(bytes.asIntBuffer().limit(count)).array();
            case Tag.LONGS ->
                LongBuffer.allocate(count)
                        .put(bytes.asLongBuffer().limit(count))
                        .array();
            default ->
                DoubleBuffer.allocate(count)
                        .put(bytes.asDoubleBuffer().limit(count))
                        .array();
        };
    }

    /** It gets its own bytes, as it may outlive the chunk's. */
    private Group<?> readGroup() {
        long count = in.readNumber();
        int length = in.readInt();
        in.skip(length);
        byte[] bytes = Arrays.copyOfRange(chunk.bytes(), in.position() - length, in.position());
        return new Group<>(count, new Chunk(chunk.codecs(), chunk.classes(), bytes, 0, length));
    }

    private @Nullable Object[] fill(@Nullable Object[] array) {
        for (int i = 0; i < array.length; i++) {
            array[i] = read();
        }
        return array;
    }

    private ClassTable.Entry readClass() {
        return chunk.classes().find(in.readInt());
    }

    private static IllegalStateException unknown(byte tag) {
        return new IllegalStateException("No value has tag " + tag);
    }
}
