package dev.bobbin.engine.codec;

import dev.bobbin.engine.TaskAbort;
import org.apache.fory.Fory;
import org.apache.fory.ThreadSafeFory;
import org.apache.fory.logging.LoggerFactory;

/** Takes the values that have no direct form. It is slow to load, so it is made at the first of them. */
final class ObjectCodec {
    private final ThreadSafeFory fory;

    ObjectCodec(ClassLoader loader) {
        LoggerFactory.disableLogging();
        // Fory's limits guard against hostile input. These bytes come from the program itself, over proven connections.
        fory = Fory.builder()
                .withXlang(false)
                .withCompatible(false)
                .withClassLoader(loader)
                .withRefTracking(true)
                .requireClassRegistration(false)
                .withJdkClassSerializableCheck(false)
                .withMaxDepth(Integer.MAX_VALUE)
                .withMaxGraphMemoryBytes(Long.MAX_VALUE)
                .withMaxUnbackedContainerItems(Integer.MAX_VALUE)
                .buildThreadLocalFory();
    }

    byte[] encode(Object value) {
        try {
            return fory.serialize(value);
        } catch (RuntimeException e) {
            throw new TaskAbort(
                    "A %s cannot be sent between processes (%s). Keep only plain data in records, or mark the field transient."
                            .formatted(value.getClass().getName(), e.getMessage()),
                    e);
        }
    }

    Object decode(byte[] bytes) {
        return fory.deserialize(bytes);
    }
}
