package dev.bobbin.engine.closure;

import dev.bobbin.common.wire.RecordShape;
import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serial;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The serial form of two kinds of object that are plainly data but are seldom declared {@code Serializable}: records, and
 * the {@code this} of a compact source file that has methods but no fields.
 */
record PlainData(Class<?> type, List<@Nullable Object> components) implements Serializable {
    static @Nullable PlainData of(Object object) {
        var type = object.getClass();
        if (RecordShape.isOpenRecord(type)) {
            return new PlainData(type, RecordShape.of(type).components(object));
        }
        return isStatelessProgram(type) ? new PlainData(type, List.of()) : null;
    }

    private static boolean isStatelessProgram(Class<?> type) {
        return ObjectGraph.fieldsOf(type).isEmpty()
                && Arrays.stream(type.getDeclaredMethods())
                        .anyMatch(
                                method -> method.getName().equals("main") && !Modifier.isStatic(method.getModifiers()));
    }

    @Serial
    private Object readResolve() throws ObjectStreamException {
        if (type.isRecord()) {
            return RecordShape.of(type).make(components.toArray());
        }
        try {
            var constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new InvalidObjectException("Cannot make a " + type.getName(), e);
        }
    }
}
