package dev.bobbin.engine.closure;

import dev.bobbin.Broadcast;
import dev.bobbin.common.OwnCode;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks the objects that a function holds, as far as reflection and the collection interfaces show them. */
final class ObjectGraph {
    private static final Set<Class<?>> IMMUTABLE = Set.of(
            String.class,
            Long.class,
            Integer.class,
            Short.class,
            Byte.class,
            Character.class,
            Boolean.class,
            Double.class,
            Float.class,
            Class.class,
            Pattern.class);

    /** How an object was reached. It holds a path back to the root, so it must not be compared. */
    private static final class Link {
        final @Nullable Link from;
        final @Nullable Field field;
        final Object target;

        Link(@Nullable Link from, @Nullable Field field, Object target) {
            this.from = from;
            this.field = field;
            this.target = target;
        }
    }

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            var fields = new ArrayList<Field>();
            for (var owner = type; owner != null; owner = owner.getSuperclass()) {
                for (var field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private ObjectGraph() {}

    static boolean isDeeplyImmutable(Object root) {
        return find(root, object -> !isShallowlyImmutable(object)) == null;
    }

    /** One indented line for each step from the root to the target. */
    static String pathTo(Object target, Object root) {
        var path = new StringBuilder();
        @SuppressWarnings("ReferenceEquality")
        var last = find(root, object -> object == target);
        for (var link = last; link != null && link.from != null; link = link.from) {
            var owner = link.from.target.getClass();
            if (!OwnCode.includes(owner) && !isImmutableCollection(owner)) {
                path.insert(0, "\n  " + describe(owner, link.field) + ", a " + nameOf(link.target.getClass()));
            }
        }
        return path.isEmpty() ? "\n  the function itself, or a field of a JDK class" : path.toString();
    }

    static List<Field> fieldsOf(Class<?> type) {
        return FIELDS.get(type);
    }

    private static @Nullable Link find(Object root, Predicate<Object> wanted) {
        var seen = Collections.newSetFromMap(new IdentityHashMap<>());
        var work = new ArrayDeque<Link>();
        work.add(new Link(null, null, root));
        while (!work.isEmpty()) {
            var link = work.remove();
            if (wanted.test(link.target)) {
                return link;
            }
            if (!isLeaf(link.target) && seen.add(link.target)) {
                follow(link, work);
            }
        }
        return null;
    }

    private static void follow(Link link, Queue<Link> work) {
        var object = link.target;
        Stream<?> elements = Stream.empty();
        if (object instanceof Object[] array) {
            elements = Arrays.stream(array);
        } else if (object instanceof Collection<?> collection) {
            elements = collection.stream();
        } else if (object instanceof Map<?, ?> map) {
            elements = Stream.concat(map.keySet().stream(), map.values().stream());
        }
        elements.filter(Objects::nonNull).forEach(element -> work.add(new Link(link, null, element)));
        for (var field : fieldsOf(object.getClass())) {
            if (!field.getType().isPrimitive()
                    && !Modifier.isTransient(field.getModifiers())
                    && field.trySetAccessible()) {
                try {
                    Optional.ofNullable(field.get(object)).ifPresent(value -> work.add(new Link(link, field, value)));
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
    }

    private static boolean isLeaf(Object object) {
        return object instanceof Enum || object instanceof Broadcast || IMMUTABLE.contains(object.getClass());
    }

    private static boolean isShallowlyImmutable(Object object) {
        var type = object.getClass();
        if (isLeaf(object) || isImmutableCollection(type)) {
            return true;
        }
        for (var field : fieldsOf(type)) {
            int modifiers = field.getModifiers();
            if (!Modifier.isFinal(modifiers) || Modifier.isTransient(modifiers) || !field.trySetAccessible()) {
                return false;
            }
        }
        return !type.isArray();
    }

    private static boolean isImmutableCollection(Class<?> type) {
        return type.getName().startsWith("java.util.ImmutableCollections$");
    }

    private static String describe(Class<?> owner, @Nullable Field field) {
        if (field == null) {
            return "an element of " + nameOf(owner);
        }
        if (!owner.isHidden()) {
            return "field " + field.getName() + " of " + nameOf(owner);
        }
        return (field.getType() == owner.getNestHost() ? "`this`, or a variable," : "a variable") + " captured by a "
                + nameOf(owner);
    }

    private static String nameOf(Class<?> type) {
        return type.isHidden() ? "lambda in " + type.getNestHost().getName() : type.getTypeName();
    }
}
