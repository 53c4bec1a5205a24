package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.Serializer;
import org.jspecify.annotations.Nullable;

/** The objects that Fory must not take apart field by field. */
final class SpecialForms {
    // By name, so that a task which meets none loads no class of Hadoop's.
    private static final String WRITABLE = "org.apache.hadoop.io.Writable";

    private interface Encoder {
        void write(Object value, OutputStream out) throws IOException, ReflectiveOperationException;
    }

    private interface Decoder {
        Object read(byte[] bytes) throws IOException, ReflectiveOperationException;
    }

    private SpecialForms() {}

    /** Returns null for a class that Fory handles itself. */
    static @Nullable Serializer<?> serializerFor(TypeResolver resolver, Class<?> type) {
        var writable = Modifier.isAbstract(type.getModifiers()) ? Optional.<Class<?>>empty() : writableOf(type);
        try {
            return writable.isPresent() ? ofWritable(resolver, type, writable.get()) : null;
        } catch (NoSuchMethodException _) {
            // Hadoop could not make one either, so its fields are all that there is to go by.
            return null;
        }
    }

    private static Optional<Class<?>> writableOf(Class<?> type) {
        return type.getName().equals(WRITABLE)
                ? Optional.of(type)
                : Stream.concat(Arrays.stream(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
                        .flatMap(parent -> writableOf(parent).stream())
                        .findFirst();
    }

    private static Serializer<?> ofWritable(TypeResolver resolver, Class<?> type, Class<?> writable)
            throws NoSuchMethodException {
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        var write = writable.getMethod("write", DataOutput.class);
        var read = writable.getMethod("readFields", DataInput.class);
        return new AsBytes(resolver, type, (value, out) -> write.invoke(value, new DataOutputStream(out)), bytes -> {
            var value = constructor.newInstance();
            read.invoke(value, new DataInputStream(new ByteArrayInputStream(bytes)));
            return value;
        });
    }

    private static final class AsBytes extends Serializer<Object> {
        private final Encoder encoder;
        private final Decoder decoder;

        @SuppressWarnings("unchecked") // Fory gives it only objects of that class.
        AsBytes(TypeResolver resolver, Class<?> type, Encoder encoder, Decoder decoder) {
            super(resolver.getConfig(), (Class<Object>) type);
            this.encoder = encoder;
            this.decoder = decoder;
        }

        @Override
        public void write(WriteContext context, Object value) {
            var out = new ByteArrayOutputStream();
            try {
                encoder.write(value, out);
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException(requireNonNullElse(e.getCause(), e));
            }
            context.getBuffer().writeVarUInt32(out.size());
            context.getBuffer().writeBytes(out.toByteArray());
        }

        @Override
        public Object read(ReadContext context) {
            try {
                return decoder.read(
                        context.getBuffer().readBytes(context.getBuffer().readVarUInt32()));
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException(requireNonNullElse(e.getCause(), e));
            }
        }
    }
}
