package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.common.wire.RecordShape;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Packs values of any type, each behind a tag. A class is named once, and by its number after that. */
public final class ValueWriter {
    /** Anything deeper is probably a cycle, which only the general codec can follow. */
    private static final int MAX_DEPTH = 48;

    private static final Set<Class<?>> IMMUTABLE_LISTS =
            Set.of(List.of().getClass(), List.of(0).getClass());
    private static final ClassValue<Boolean> PLAIN_RECORD = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return RecordShape.isOpenRecord(type)
                    && Arrays.stream(type.getDeclaredMethods())
                            .map(Method::getName)
                            .noneMatch(name -> name.equals("writeReplace") || name.equals("readResolve"));
        }
    };

    private final Codecs codecs;
    private final ByteWriter out;
    private final List<Class<?>> named = new ArrayList<>();

    ValueWriter(Codecs codecs, ByteWriter out) {
        this.codecs = codecs;
        this.out = out;
    }

    public ByteWriter bytes() {
        return out;
    }

    /** Empties the buffer. What follows can be read without what came before. */
    public void reset() {
        out.truncate(0);
        named.clear();
    }

    public void write(@Nullable Object value) {
        if (writeCommon(value)) {
            return;
        }
        int start = out.size();
        int namedBefore = named.size();
        if (!writeNested(value, 0)) {
            out.truncate(start);
            named.subList(namedBefore, named.size()).clear();
            writeOther(requireNonNull(value));
        }
    }

    @SuppressWarnings("IfChainToSwitch") // The JIT inlines this into the loops that call it, and not a type switch.
    private boolean writeCommon(@Nullable Object value) {
        if (value instanceof String text) {
            out.writeByte(Tag.STRING);
            out.writeString(text);
        } else if (value instanceof Long number) {
            writeNumber(Tag.LONG, number);
        } else if (value instanceof Integer number) {
            writeNumber(Tag.INT, number);
        } else if (value instanceof Double number) {
            out.writeByte(Tag.DOUBLE);
            out.writeLong(Double.doubleToRawLongBits(number));
        } else {
            return false;
        }
        return true;
    }

    /** Returns false, having written garbage, if the value is too deep. */
    private boolean writeNested(@Nullable Object value, int depth) {
        if (writeCommon(value)) {
            return true;
        }
        if (depth > MAX_DEPTH) {
            return false;
        }
        if (value instanceof Pair<?, ?> pair) {
            out.writeByte(Tag.PAIR);
            return writeNested(pair.key(), depth + 1) && writeNested(pair.value(), depth + 1);
        }
        if (value instanceof Record && PLAIN_RECORD.get(value.getClass())) {
            writeClass(Tag.RECORD, value.getClass());
            var shape = RecordShape.of(value.getClass());
            for (int i = 0; i < shape.size(); i++) {
                if (!writeNested(shape.get(value, i), depth + 1)) {
                    return false;
                }
            }
            return true;
        }
        if (value instanceof Object[] array) {
            writeClass(Tag.ARRAY, array.getClass().getComponentType());
            return writeElements(Arrays.asList(array), depth);
        }
        if (value instanceof List<?> list
                && (list.getClass() == ArrayList.class || IMMUTABLE_LISTS.contains(list.getClass()))) {
            out.writeByte(list instanceof ArrayList ? Tag.ARRAY_LIST : Tag.IMMUTABLE_LIST);
            return writeElements(list, depth);
        }
        writeLeaf(value);
        return true;
    }

    private boolean writeElements(List<?> elements, int depth) {
        out.writeNumber(elements.size());
        for (var element : elements) {
            if (!writeNested(element, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private void writeLeaf(@Nullable Object value) {
        switch (value) {
            case null -> out.writeByte(Tag.NULL);
            case byte[] bytes -> {
                out.writeByte(Tag.BYTES);
                out.writeBytes(bytes);
            }
            case Boolean flag -> writeNumber(Tag.BOOLEAN, flag ? 1 : 0);
            case Float number -> writeNumber(Tag.FLOAT, Float.floatToRawIntBits(number));
            case Short number -> writeNumber(Tag.SHORT, number);
            case Byte number -> writeNumber(Tag.BYTE, number);
            case Character character -> writeNumber(Tag.CHAR, character);
            case Enum<?> constant -> {
                writeClass(Tag.ENUM, constant.getDeclaringClass());
                out.writeString(constant.name());
            }
            case int[] numbers -> {
                writeNumber(Tag.INTS, numbers.length);
                Arrays.stream(numbers).forEach(out::writeInt);
            }
            case long[] numbers -> {
                writeNumber(Tag.LONGS, numbers.length);
                Arrays.stream(numbers).forEach(out::writeLong);
            }
            case double[] numbers -> {
                writeNumber(Tag.DOUBLES, numbers.length);
                Arrays.stream(numbers).mapToLong(Double::doubleToRawLongBits).forEach(out::writeLong);
            }
            default -> writeOther(value);
        }
    }

    private void writeOther(Object value) {
        out.writeByte(Tag.OTHER);
        out.writeBytes(codecs.objects().encode(value));
    }

    private void writeNumber(byte tag, long number) {
        out.writeByte(tag);
        out.writeNumber(number);
    }

    private void writeClass(byte tag, Class<?> type) {
        int number = named.indexOf(type);
        writeNumber(tag, number);
        if (number < 0) {
            named.add(type);
            out.writeString(type.getName());
        }
    }
}
