package dev.bobbin.engine.codec;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.TaskAbort;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Packs and unpacks the values of one program. */
public final class Codecs {
    private final ClassLoader loader;
    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();
    private volatile @Nullable ObjectCodec objects;

    public Codecs(ClassLoader loader) {
        this.loader = loader;
    }

    /** A writer whose values are complete in themselves. */
    public ValueWriter writer() {
        return new ValueWriter(this, false);
    }

    /** A writer for use in a task, which only refers to {@link LargeGroups}. */
    public ValueWriter referringWriter() {
        return new ValueWriter(this, true);
    }

    /** Reads a chunk that {@link ValueWriter#seal} ended. */
    public Chunk chunk(byte[] bytes, int start, int end) {
        return ClassTable.unseal(this, bytes, start, end);
    }

    public Chunk chunk(byte[] bytes) {
        return chunk(bytes, 0, bytes.length);
    }

    /** Returns one sealed chunk. */
    public byte[] pack(Iterable<? extends @Nullable Object> values) {
        var out = new ByteWriter(16);
        var writer = writer();
        for (var value : values) {
            writer.write(out, value);
        }
        writer.seal(out);
        return out.toByteArray();
    }

    public byte[] packOne(@Nullable Object value) {
        return pack(Collections.<@Nullable Object>singletonList(value));
    }

    /** Gives each value that was packed to the consumer. */
    public <T extends @Nullable Object> void unpack(byte[] packed, Consumer<T> consumer) {
        for (var reader = chunk(packed).reader(); reader.hasNext(); ) {
            consumer.accept(reader.<T>next());
        }
    }

    /** Returns a value that shares nothing changeable with the given one. */
    public <T extends @Nullable Object> T copy(T value) {
        return isConstant(value) ? value : chunk(packOne(value)).reader().<T>next();
    }

    /** Whether the value is of one of the few kinds that are known never to change. */
    public static boolean isConstant(@Nullable Object value) {
        if (value instanceof Pair<?, ?> pair) {
            return isConstant(pair.key()) && isConstant(pair.value());
        }
        if (value instanceof Optional<?> optional) {
            return isConstant(optional.orElse(null));
        }
        return value == null || value instanceof Group || KeyKind.isPlain(value.getClass());
    }

    Class<?> resolve(String name) {
        var known = classes.get(name);
        return known != null ? known : classes.computeIfAbsent(name, this::load);
    }

    ObjectCodec objects() {
        var codec = objects;
        return codec != null ? codec : firstObjectCodec();
    }

    private Class<?> load(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new TaskAbort("Class " + name + " is not in the program's jars. Add its jar with --jars.", e);
        }
    }

    private synchronized ObjectCodec firstObjectCodec() {
        var codec = objects != null ? objects : new ObjectCodec(loader);
        objects = codec;
        return codec;
    }
}
