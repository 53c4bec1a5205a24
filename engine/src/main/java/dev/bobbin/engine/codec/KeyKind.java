package dev.bobbin.engine.codec;

import dev.bobbin.Pair;
import dev.bobbin.common.wire.RecordShape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the objects of a class are matched when they are, or are inside, a key. */
enum KeyKind {
    /** Its {@code hashCode} is specified, and so the same everywhere. */
    VALUE,
    OWN_EQUALS,
    /** Two copies are never equal. */
    IDENTITY,
    ENUM,
    PRIMITIVE_ARRAY,
    ARRAY,
    RECORD,
    LIST,
    SET,
    MAP,
    /** Any other collection without its own {@code equals}, such as a deque. */
    SEQUENCE,
    ENTRY,
    OPTIONAL;

    private static final Set<Class<?>> VALUES = Set.of(
            String.class,
            Long.class,
            Integer.class,
            Short.class,
            Byte.class,
            Character.class,
            Boolean.class,
            Double.class,
            Float.class);
    private static final ClassValue<KeyKind> KINDS = new ClassValue<>() {
        @Override
        protected KeyKind computeValue(Class<?> type) {
            return classify(type);
        }
    };

    private static final ClassValue<Boolean> PLAIN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return isScalar(type)
                    || (KINDS.get(type) == RECORD
                            && Arrays.stream(type.getRecordComponents()).allMatch(part -> isScalar(part.getType())));
        }

        private static boolean isScalar(Class<?> type) {
            return type.isPrimitive() || VALUES.contains(type) || Enum.class.isAssignableFrom(type);
        }
    };

    static KeyKind of(Object key) {
        return KINDS.get(key.getClass());
    }

    /** Whether the class shows that none of its objects can hold anything with a hash of its own. */
    static boolean isPlain(Class<?> type) {
        return PLAIN.get(type);
    }

    Collection<? extends @Nullable Object> parts(Object key) {
        return switch (this) {
            case VALUE, OWN_EQUALS, IDENTITY, ENUM, PRIMITIVE_ARRAY -> List.of();
            case ARRAY -> Arrays.asList((Object[]) key);
            case LIST, SET, SEQUENCE -> (Collection<?>) key;
            case MAP -> ((Map<?, ?>) key).entrySet();
            case ENTRY -> Arrays.asList(((Map.Entry<?, ?>) key).getKey(), ((Map.Entry<?, ?>) key).getValue());
            case OPTIONAL -> ((Optional<?>) key).stream().toList();
            case RECORD -> RecordShape.of(key.getClass()).components(key);
        };
    }

    private static KeyKind classify(Class<?> type) {
        if (VALUES.contains(type)) {
            return VALUE;
        }
        if (type.isArray()) {
            return type.getComponentType().isPrimitive() ? PRIMITIVE_ARRAY : ARRAY;
        }
        if (type.isRecord()) {
            return type == Pair.class || (RecordShape.isOpenRecord(type) && hasGeneratedEquals(type))
                    ? RECORD
                    : OWN_EQUALS;
        }
        // These interfaces specify equality, whatever the class.
        var specified = List.of(
                Map.entry(Enum.class, ENUM),
                Map.entry(List.class, LIST),
                Map.entry(Set.class, SET),
                Map.entry(Map.class, MAP),
                Map.entry(Map.Entry.class, ENTRY),
                Map.entry(Optional.class, OPTIONAL));
        for (var candidate : specified) {
            if (candidate.getKey().isAssignableFrom(type)) {
                return candidate.getValue();
            }
        }
        if (type.isInterface() || type.isPrimitive() || equalsOf(type).getDeclaringClass() != Object.class) {
            return OWN_EQUALS;
        }
        return Collection.class.isAssignableFrom(type) ? SEQUENCE : IDENTITY;
    }

    /** The compiler's version is final and calls the JDK's bootstrap method. Only the bytecode shows the latter. */
    private static boolean hasGeneratedEquals(Class<?> record) {
        if (!Modifier.isFinal(equalsOf(record).getModifiers())) {
            return false;
        }
        try (var classFile = record.getResourceAsStream("/" + record.getName().replace('.', '/') + ".class")) {
            return classFile == null
                    || ClassFile.of().parse(classFile.readAllBytes()).methods().stream()
                            .filter(method -> method.methodName().equalsString("equals"))
                            .flatMap(method -> method.code().stream())
                            .flatMap(CodeModel::elementStream)
                            .anyMatch(element -> element instanceof InvokeDynamicInstruction call
                                    && call.bootstrapMethod()
                                            .owner()
                                            .displayName()
                                            .equals("ObjectMethods"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Method equalsOf(Class<?> type) {
        try {
            return type.getMethod("equals", Object.class);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }
}
