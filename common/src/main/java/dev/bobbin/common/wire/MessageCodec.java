package dev.bobbin.common.wire;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The byte form of messages, derived from their declared types: sealed interfaces of records whose components are
 * numbers, text, arrays, enums, lists, maps and further records. The bytes never name a class, so a peer can make
 * nothing but these types. Both ends must be the same build.
 */
public final class MessageCodec<T> {
    private record Form(BiConsumer<ByteWriter, Object> writer, Function<ByteReader, Object> reader) {}

    private static final Map<Class<?>, Form> FORMS = new ConcurrentHashMap<>();

    private final Class<T> type;
    private final Form form;

    public MessageCodec(Class<T> type) {
        this.type = type;
        this.form = FORMS.computeIfAbsent(type, MessageCodec::formOf);
    }

    public void write(ByteWriter out, T message) {
        form.writer().accept(out, message);
    }

    public T read(ByteReader in) {
        return type.cast(form.reader().apply(in));
    }

    /** Encodes a message as one word of Base64. */
    public String toText(T message) {
        var out = new ByteWriter(256);
        write(out, message);
        return Base64.getEncoder().encodeToString(out.toByteArray());
    }

    public T fromText(String text) {
        return read(new ByteReader(Base64.getDecoder().decode(text.strip())));
    }

    private static Form formOf(Type type) {
        return switch (type) {
            case ParameterizedType list
            when list.getRawType() == List.class -> listOf(formOf(list.getActualTypeArguments()[0]));
            case ParameterizedType map
            when map.getRawType() == Map.class ->
                mapOf(formOf(map.getActualTypeArguments()[0]), formOf(map.getActualTypeArguments()[1]));
            case Class<?> choice when choice.isEnum() -> enumOf(List.of(choice.getEnumConstants()));
            case Class<?> record when record.isRecord() -> recordOf(RecordShape.of(record));
            case Class<?> sealed when sealed.isSealed() -> choiceOf(List.of(sealed.getPermittedSubclasses()));
            default -> plain(type.getTypeName());
        };
    }

    private static Form plain(String type) {
        return switch (type) {
            case "boolean" ->
                new Form((out, value) -> out.writeByte((Boolean) value ? 1 : 0), in -> in.readByte() != 0);
            case "int", "java.lang.Integer" ->
                new Form((out, value) -> out.writeNumber((Integer) value), in -> (int) in.readNumber());
            case "long" -> new Form((out, value) -> out.writeNumber((Long) value), ByteReader::readNumber);
            case "java.lang.String" ->
                new Form((out, value) -> out.writeString((String) value), ByteReader::readString);
            case "byte[]" -> new Form((out, value) -> out.writeBytes((byte[]) value), ByteReader::readBytes);
            case "int[]" -> arrayOf(int.class);
            case "long[]" -> arrayOf(long.class);
            default -> throw new IllegalArgumentException("A message cannot hold a " + type);
        };
    }

    private static Form arrayOf(Class<?> elementType) {
        var element = formOf(elementType);
        return new Form(
                (out, array) -> {
                    out.writeNumber(Array.getLength(array));
                    for (int i = 0; i < Array.getLength(array); i++) {
                        element.writer().accept(out, Array.get(array, i));
                    }
                },
                in -> {
                    var array = Array.newInstance(elementType, in.readCount());
                    for (int i = 0; i < Array.getLength(array); i++) {
                        Array.set(array, i, element.reader().apply(in));
                    }
                    return array;
                });
    }

    private static Form listOf(Form element) {
        return new Form(
                (out, value) -> {
                    var list = (List<?>) value;
                    out.writeNumber(list.size());
                    list.forEach(item -> element.writer().accept(out, item));
                },
                in -> {
                    var list = new ArrayList<>();
                    for (int left = in.readCount(); left > 0; left--) {
                        list.add(element.reader().apply(in));
                    }
                    return list;
                });
    }

    private static Form mapOf(Form keys, Form values) {
        return new Form(
                (out, value) -> {
                    var map = (Map<?, ?>) value;
                    out.writeNumber(map.size());
                    map.forEach((key, item) -> {
                        keys.writer().accept(out, key);
                        values.writer().accept(out, item);
                    });
                },
                in -> {
                    var map = new LinkedHashMap<>();
                    for (int left = in.readCount(); left > 0; left--) {
                        map.put(keys.reader().apply(in), values.reader().apply(in));
                    }
                    return map;
                });
    }

    private static Form enumOf(List<?> constants) {
        return new Form((out, value) -> out.writeByte(constants.indexOf(value)), in -> constants.get(in.readByte()));
    }

    private static Form recordOf(RecordShape shape) {
        var components = new Form[shape.size()];
        Arrays.setAll(components, i -> formOf(shape.typeOf(i)));
        return new Form(
                (out, record) -> {
                    for (int i = 0; i < components.length; i++) {
                        components[i].writer().accept(out, requireNonNull(shape.get(record, i)));
                    }
                },
                in -> {
                    var values = new Object[components.length];
                    for (int i = 0; i < components.length; i++) {
                        values[i] = components[i].reader().apply(in);
                    }
                    return shape.make(values);
                });
    }

    private static Form choiceOf(List<Class<?>> types) {
        var forms = types.stream().map(MessageCodec::formOf).toList();
        return new Form(
                (out, value) -> {
                    int choice = types.indexOf(value.getClass());
                    out.writeByte(choice);
                    forms.get(choice).writer().accept(out, value);
                },
                in -> forms.get(in.readByte()).reader().apply(in));
    }
}
