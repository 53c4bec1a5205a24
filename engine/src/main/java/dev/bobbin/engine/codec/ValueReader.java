package dev.bobbin.engine.codec;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.RecordShape;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ValueWriter} packed. */
public final class ValueReader {
    private final Codecs codecs;
    private final ByteReader in;
    private final List<Class<?>> named = new ArrayList<>();

    ValueReader(Codecs codecs, ByteReader in) {
        this.codecs = codecs;
        this.in = in;
    }

    public boolean hasNext() {
        return in.hasRemaining();
    }

    /** The plan that has the value read also had it written, so it knows the type. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    public <T extends @Nullable Object> T next() {
        return (T) read();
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
            case Tag.INTS ->
                IntStream.range(0, in.readCount()).map(_ -> in.readInt()).toArray();
            case Tag.LONGS ->
                IntStream.range(0, in.readCount()).mapToLong(_ -> in.readLong()).toArray();
            case Tag.DOUBLES ->
                IntStream.range(0, in.readCount())
                        .mapToDouble(_ -> Double.longBitsToDouble(in.readLong()))
                        .toArray();
            case Tag.ENUM -> readConstant();
            case Tag.RECORD -> {
                var shape = RecordShape.of(readClass());
                yield shape.make(fill(new Object[shape.size()]));
            }
            case Tag.ARRAY -> fill((Object[]) Array.newInstance(readClass(), in.readCount()));
            case Tag.ARRAY_LIST -> new ArrayList<>(Arrays.asList(fill(new Object[in.readCount()])));
            case Tag.IMMUTABLE_LIST ->
                Arrays.stream(fill(new Object[in.readCount()])).toList();
            case Tag.OTHER -> codecs.objects().decode(in.readBytes());
            default -> throw new IllegalStateException("No value has tag " + tag);
        };
    }

    private @Nullable Object[] fill(@Nullable Object[] array) {
        for (int i = 0; i < array.length; i++) {
            array[i] = read();
        }
        return array;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // Enum.valueOf has no form for a class known only at run time.
    private Object readConstant() {
        return Enum.valueOf((Class) readClass(), in.readString());
    }

    private Class<?> readClass() {
        int number = (int) in.readNumber();
        if (number >= 0) {
            return named.get(number);
        }
        named.add(codecs.resolve(in.readString()));
        return named.getLast();
    }
}
