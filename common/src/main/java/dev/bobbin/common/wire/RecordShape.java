package dev.bobbin.common.wire;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the records of one class apart and puts them together. */
public final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final Field[] fields;
    private final Constructor<?> constructor;

    private RecordShape(Class<?> type) {
        var components = type.getRecordComponents();
        fields = new Field[components.length];
        var types = new Class<?>[components.length];
        try {
            for (int i = 0; i < fields.length; i++) {
                // Fields and not accessors, which a record may override.
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
                types[i] = components[i].getType();
            }
            constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " is not a well-formed record", e);
        }
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    /** Whether {@link #of} accepts the class. The JDK's own records are closed to reflection. */
    public static boolean isOpenRecord(Class<?> type) {
        return type.isRecord() && type.getModule().isOpen(type.getPackageName(), RecordShape.class.getModule());
    }

    public int size() {
        return fields.length;
    }

    public Type typeOf(int component) {
        return fields[component].getGenericType();
    }

    public @Nullable Object get(Object record, int component) {
        try {
            return fields[component].get(record);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    public List<@Nullable Object> components(Object record) {
        var components = new ArrayList<@Nullable Object>(fields.length);
        for (int i = 0; i < fields.length; i++) {
            components.add(get(record, i));
        }
        return components;
    }

    public Object make(@Nullable Object[] components) {
        try {
            return constructor.newInstance(components);
        } catch (ReflectiveOperationException e) {
            var reason = requireNonNullElse(e.getCause(), e);
            throw new BobbinException("Could not rebuild a " + constructor.getName() + ": " + reason, reason);
        }
    }
}
