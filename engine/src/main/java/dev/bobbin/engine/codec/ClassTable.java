package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.common.wire.RecordShape;
import dev.bobbin.engine.TaskAbort;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The classes that some packed values mention. A value names a class by a hash of its name, so its bytes mean the same
 * wherever they are copied, as long as the table goes with them.
 */
public final class ClassTable {
    /** A class, with what is needed to rebuild its objects. */
    static final class Entry {
        final int id;
        final Class<?> type;
        final Object[] constants;

        /** Null unless it is a record that can be rebuilt from its components alone. */
        final @Nullable RecordShape shape;

        private Entry(Class<?> type) {
            this.id = (int) Contents.hash(type.getName());
            this.type = type;
            this.constants = requireNonNullElse(type.getEnumConstants(), new Object[0]);
            this.shape = RecordShape.isOpenRecord(type) && !hasSerialHook(type) ? RecordShape.of(type) : null;
        }

        private static boolean hasSerialHook(Class<?> type) {
            return Arrays.stream(type.getDeclaredMethods())
                    .map(Method::getName)
                    .anyMatch(name -> name.equals("writeReplace") || name.equals("readResolve"));
        }
    }

    /** It must stay empty. */
    static final ClassTable NONE = new ClassTable();

    private static final ClassValue<Entry> ENTRIES = new ClassValue<>() {
        @Override
        protected Entry computeValue(Class<?> type) {
            return new Entry(type);
        }
    };

    private Entry[] entries = {};

    public void addAll(ClassTable other) {
        for (var entry : other.entries) {
            add(entry.type);
        }
    }

    /** Whether any of the values may refer to one of the {@link LargeGroups}. */
    boolean mentionsLargeGroup() {
        for (var entry : entries) {
            if (entry.type == Group.class) {
                return true;
            }
        }
        return false;
    }

    Entry add(Class<?> type) {
        for (var entry : entries) {
            if (entry.type == type) {
                return entry;
            }
        }
        var added = ENTRIES.get(type);
        for (var entry : entries) {
            if (entry.id == added.id && !entry.type.getName().equals(type.getName())) {
                throw new TaskAbort(
                        "The names of %s and %s have the same hash. Rename one of them.".formatted(entry.type, type),
                        null);
            }
        }
        var longer = Arrays.copyOf(entries, entries.length + 1);
        longer[entries.length] = added;
        entries = longer;
        return added;
    }

    Entry find(int id) {
        for (var entry : entries) {
            if (entry.id == id) {
                return entry;
            }
        }
        throw new IllegalStateException("No class has number " + id);
    }

    /** Ends a chunk with the names, their length and a one, or with just a zero. */
    void seal(ByteWriter chunk) {
        if (entries.length > 0) {
            int start = chunk.size();
            for (var entry : entries) {
                chunk.writeString(entry.type.getName());
            }
            chunk.writeInt(chunk.size() - start);
        }
        chunk.writeByte(entries.length > 0 ? 1 : 0);
    }

    /** Reads what {@link #seal} ended. */
    static Chunk unseal(Codecs codecs, byte[] bytes, int start, int end) {
        if (bytes[end - 1] == 0) {
            return new Chunk(codecs, NONE, bytes, start, end - 1);
        }
        int namesEnd = end - 1 - Integer.BYTES;
        int length = new ByteReader(bytes, namesEnd, Integer.BYTES).readInt();
        var table = new ClassTable();
        for (var names = new ByteReader(bytes, namesEnd - length, length); names.hasRemaining(); ) {
            table.add(codecs.resolve(names.readString()));
        }
        return new Chunk(codecs, table, bytes, start, namesEnd - length);
    }
}
