package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Packs values of any type, each behind a tag, and remembers the classes that they mention. */
public final class ValueWriter {
    /** Anything deeper is probably a cycle, which only the general codec can follow. */
    private static final int MAX_DEPTH = 48;

    private static final Set<Class<?>> IMMUTABLE_LISTS =
            Set.of(List.of().getClass(), List.of(0).getClass());

    private final Codecs codecs;
    private final ClassTable classes = new ClassTable();

    /** How many values have gone to the general codec. */
    private int others;

    private final boolean refers;
    private final List<Group.Spilled> referred = new ArrayList<>(0);

    ValueWriter(Codecs codecs, boolean refers) {
        this.refers = refers;
        this.codecs = codecs;
    }

    /** Whoever copies packed bytes in among this writer's adds their classes here. */
    public ClassTable classes() {
        return classes;
    }

    /** Returns the large groups that were referred to since the last call. */
    public List<Group.Spilled> takeReferred() {
        if (referred.isEmpty()) {
            return List.of();
        }
        var taken = List.copyOf(referred);
        referred.clear();
        return taken;
    }

    /** Finds the large groups that the values of a chunk refer to. */
    public List<Group.Spilled> referredBy(Chunk chunk) {
        var out = new ByteWriter(64);
        for (var values = chunk.reader(); chunk.classes().mentionsLargeGroup() && values.hasNext(); out.truncate(0)) {
            write(out, values.<@Nullable Object>next());
        }
        return takeReferred();
    }

    /** Ends the values with the names of their classes, which makes them a chunk that any process can read. */
    public void seal(ByteWriter out) {
        classes.seal(out);
    }

    /** Moves the unsealed values out of the buffer, into a chunk for use in this process. */
    public Chunk cut(ByteWriter out) {
        var chunk = new Chunk(codecs, classes, out.toByteArray(), 0, out.size());
        out.truncate(0);
        return chunk;
    }

    public void write(ByteWriter out, @Nullable Object value) {
        if (value instanceof Pair<?, ?> pair) {
            writePair(out, pair.key(), pair.value());
        } else {
            writeWhole(out, value);
        }
    }

    public void writePair(ByteWriter out, @Nullable Object key, @Nullable Object value) {
        out.writeByte(Tag.PAIR);
        writeWhole(out, key);
        writeWhole(out, value);
    }

    private void writeWhole(ByteWriter out, @Nullable Object value) {
        int start = out.size();
        if (!writeCommon(out, value) && !writeRarer(out, value, 0)) {
            out.truncate(start);
            writeOther(out, requireNonNull(value));
        }
    }

    @SuppressWarnings("IfChainToSwitch") // The JIT inlines this into the loops that call it, and not a type switch.
    private static boolean writeCommon(ByteWriter out, @Nullable Object value) {
        if (value instanceof String text) {
            out.writeByte(Tag.STRING);
            out.writeString(text);
        } else if (value instanceof Long number) {
            writeNumber(out, Tag.LONG, number);
        } else if (value instanceof Integer number) {
            writeNumber(out, Tag.INT, number);
        } else if (value instanceof Double number) {
            out.writeByte(Tag.DOUBLE);
            out.writeLong(Double.doubleToRawLongBits(number));
        } else if (value instanceof byte[] bytes) {
            out.writeByte(Tag.BYTES);
            out.writeBytes(bytes);
        } else {
            return false;
        }
        return true;
    }

    /** Returns false, having written garbage, if the value is too deep. */
    private boolean writeNested(ByteWriter out, @Nullable Object value, int depth) {
        return writeCommon(out, value) || (depth <= MAX_DEPTH && writeRarer(out, value, depth));
    }

    private boolean writeRarer(ByteWriter out, @Nullable Object value, int depth) {
        if (value instanceof Pair<?, ?> pair) {
            out.writeByte(Tag.PAIR);
            return writeNested(out, pair.key(), depth + 1) && writeNested(out, pair.value(), depth + 1);
        }
        if (value instanceof Record record) {
            return writeRecord(out, record, depth);
        }
        if (value instanceof Optional<?> optional) {
            out.writeByte(Tag.OPTIONAL);
            return writeNested(out, optional.orElse(null), depth + 1);
        }
        int start = out.size();
        if (value instanceof Object[] array) {
            writeClass(out, Tag.ARRAY, classes.add(array.getClass().getComponentType()));
            return writeElements(out, start, array, Arrays.asList(array), depth);
        }
        if (value instanceof List<?> list
                && (list.getClass() == ArrayList.class || IMMUTABLE_LISTS.contains(list.getClass()))) {
            out.writeByte(list instanceof ArrayList ? Tag.ARRAY_LIST : Tag.IMMUTABLE_LIST);
            return writeElements(out, start, list, list, depth);
        }
        writeLeaf(out, value);
        return true;
    }

    private boolean writeRecord(ByteWriter out, Record record, int depth) {
        var entry = classes.add(record.getClass());
        var shape = entry.shape;
        if (shape == null) {
            writeOther(out, record);
            return true;
        }
        writeClass(out, Tag.RECORD, entry);
        for (int i = 0; i < shape.size(); i++) {
            if (!writeNested(out, shape.get(record, i), depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private boolean writeElements(ByteWriter out, int start, Object container, List<?> elements, int depth) {
        out.writeNumber(elements.size());
        int othersBefore = others;
        for (var element : elements) {
            if (!writeNested(out, element, depth + 1)) {
                return false;
            }
            // The general codec is quicker for many objects at once, and then keeps what they share.
            if (others != othersBefore
                    && elements.size() > 1
                    && elements.stream().noneMatch(Group.class::isInstance)) {
                out.truncate(start);
                writeOther(out, container);
                break;
            }
            othersBefore = others;
        }
        return true;
    }

    @SuppressWarnings("EnumOrdinal") // The reader has the same class.
    private void writeLeaf(ByteWriter out, @Nullable Object value) {
        switch (value) {
            case null -> out.writeByte(Tag.NULL);
            case Boolean flag -> writeNumber(out, Tag.BOOLEAN, flag ? 1 : 0);
            case Enum<?> constant -> {
                writeClass(out, Tag.ENUM, classes.add(constant.getDeclaringClass()));
                out.writeNumber(constant.ordinal());
            }
            case Group<?> group -> writeGroup(out, group);
            case Float number -> writeNumber(out, Tag.FLOAT, Float.floatToRawIntBits(number));
            case Short number -> writeNumber(out, Tag.SHORT, number);
            case Byte number -> writeNumber(out, Tag.BYTE, number);
            case Character character -> writeNumber(out, Tag.CHAR, character);
            case int[] numbers -> {
                writeNumber(out, Tag.INTS, numbers.length);
                out.claim((long) numbers.length * Integer.BYTES).asIntBuffer().put(numbers);
            }
            case long[] numbers -> {
                writeNumber(out, Tag.LONGS, numbers.length);
                out.claim((long) numbers.length * Long.BYTES).asLongBuffer().put(numbers);
            }
            case double[] numbers -> {
                writeNumber(out, Tag.DOUBLES, numbers.length);
                out.claim((long) numbers.length * Double.BYTES).asDoubleBuffer().put(numbers);
            }
            default -> writeOther(out, value);
        }
    }

    private void writeGroup(ByteWriter out, Group<?> group) {
        var spilled = group.spilled();
        if (spilled != null && refers) {
            writeNumber(out, Tag.LARGE_GROUP, group.count());
            out.writeLong(spilled.number());
            classes.add(Group.class);
            LargeGroups.current().add(spilled);
            referred.add(spilled);
            return;
        }
        writeNumber(out, Tag.GROUP, group.count());
        int lengthAt = out.size();
        out.writeInt(0);
        var packed = group.inMemory();
        if (packed != null && !packed.classes().mentionsLargeGroup()) {
            classes.addAll(packed.classes());
            out.writeRaw(packed.bytes(), packed.start(), packed.size());
        } else {
            group.forEach(value -> write(out, value));
        }
        out.overwriteInt(lengthAt, out.size() - lengthAt - Integer.BYTES);
    }

    private void writeOther(ByteWriter out, Object value) {
        others++;
        out.writeByte(Tag.OTHER);
        out.writeBytes(codecs.objects().encode(value));
    }

    private static void writeNumber(ByteWriter out, byte tag, long number) {
        out.writeByte(tag);
        out.writeNumber(number);
    }

    private static void writeClass(ByteWriter out, byte tag, ClassTable.Entry entry) {
        out.writeByte(tag);
        out.writeInt(entry.id);
    }
}
