package dev.bobbin.engine.codec;

import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.closure.Closures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.fory.Fory;
import org.apache.fory.ThreadSafeFory;
import org.apache.fory.context.ReadContext;
import org.apache.fory.logging.LoggerFactory;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.collection.CollectionSerializer;

/** Takes the values that have no direct form. It is slow to load, so it is made at the first of them. */
final class ObjectCodec {
    /** Fory keeps an array of this length for each thread. */
    private static final int MAX_DEPTH = 100_000;

    /** Starts every stream of Java serialization, and none of Fory's. */
    private static final byte JAVA_MAGIC = (byte) 0xAC;

    private final ThreadSafeFory fory;
    private final ClassLoader loader;

    ObjectCodec(ClassLoader loader) {
        this.loader = loader;
        LoggerFactory.disableLogging();
        // Fory's limits guard against hostile input. These bytes come from the program itself, over proven connections.
        fory = Fory.builder()
                .withXlang(false)
                .withCompatible(false)
                .withClassLoader(loader)
                .withRefTracking(true)
                .requireClassRegistration(false)
                .withJdkClassSerializableCheck(false)
                .withMaxDepth(MAX_DEPTH)
                .withMaxGraphMemoryBytes(Long.MAX_VALUE)
                .withMaxUnbackedContainerItems(Integer.MAX_VALUE)
                .buildThreadLocalFory();
        fory.registerSerializer(List.of().getClass(), NullableImmutableLists::new);
        fory.registerSerializerFactory(SpecialForms::serializerFor);
    }

    byte[] encode(Object value) {
        try {
            return fory.serialize(value);
        } catch (RuntimeException e) {
            return encodeAsClosure(value, e);
        }
    }

    Object decode(byte[] bytes) {
        try {
            return bytes[0] == JAVA_MAGIC ? Closures.read(bytes, loader) : fory.deserialize(bytes);
        } catch (IOException | ClassNotFoundException e) {
            throw new TaskAbort("A record cannot be rebuilt: " + e, e);
        }
    }

    /** Only closures can carry a lambda that was not declared Serializable, such as the comparator of a heap. */
    private static byte[] encodeAsClosure(Object value, RuntimeException refusal) {
        try {
            var out = new ByteArrayOutputStream();
            Closures.write(value, out);
            return out.toByteArray();
        } catch (IOException _) {
            throw new TaskAbort(
                    "A %s cannot be sent between processes (%s). Keep only plain data in records, or mark the field transient."
                            .formatted(value.getClass().getName(), refusal.getMessage()),
                    refusal);
        }
    }

    /** Fory rebuilds these with {@code List.of}, which refuses the nulls that {@code Stream.toList} allows. */
    @SuppressWarnings({"unchecked", "rawtypes"}) // As in the class that it extends.
    private static final class NullableImmutableLists extends CollectionSerializer<Collection> {
        NullableImmutableLists(TypeResolver resolver) {
            super(resolver, (Class) List.of().getClass(), true);
        }

        @Override
        public Collection newCollection(ReadContext context, boolean elementsTakeBytes) {
            int size = readCollectionSize(context, context.getBuffer(), elementsTakeBytes);
            setNumElements(size);
            return new ArrayList<>(size);
        }

        @Override
        public Collection onCollectionRead(Collection elements) {
            return elements.stream().toList();
        }
    }
}
