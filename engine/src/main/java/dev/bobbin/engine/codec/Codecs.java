package dev.bobbin.engine.codec;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.TaskAbort;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the writers and readers for the classes of one program. */
public final class Codecs {
    private final ClassLoader loader;
    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();
    private volatile @Nullable ObjectCodec objects;

    public Codecs(ClassLoader loader) {
        this.loader = loader;
    }

    public ClassLoader loader() {
        return loader;
    }

    public ValueWriter writer(ByteWriter out) {
        return new ValueWriter(this, out);
    }

    public ValueReader reader(ByteReader in) {
        return new ValueReader(this, in);
    }

    public byte[] pack(Iterable<? extends @Nullable Object> values) {
        var out = new ByteWriter(16);
        var writer = writer(out);
        for (var value : values) {
            writer.write(value);
        }
        return out.toByteArray();
    }

    /** Gives each value that was packed to the consumer. */
    public <T extends @Nullable Object> void unpack(byte[] packed, Consumer<T> consumer) {
        for (var reader = reader(new ByteReader(packed)); reader.hasNext(); ) {
            consumer.accept(reader.<T>next());
        }
    }

    Class<?> resolve(String name) {
        return classes.computeIfAbsent(name, _ -> {
            try {
                return Class.forName(name, false, loader);
            } catch (ClassNotFoundException e) {
                throw new TaskAbort("Class " + name + " is not in the program's jars. Add its jar with --jars.", e);
            }
        });
    }

    private synchronized ObjectCodec firstObjectCodec() {
        var codec = objects != null ? objects : new ObjectCodec(loader);
        objects = codec;
        return codec;
    }

    ObjectCodec objects() {
        var codec = objects;
        return codec != null ? codec : firstObjectCodec();
    }
}
