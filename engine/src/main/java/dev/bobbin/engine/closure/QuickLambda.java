package dev.bobbin.engine.closure;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A lambda without parameters, as the name of its method and the values that it captured. That takes a fraction of the
 * time of Java serialization.
 */
public final class QuickLambda {
    private record Shape(String name, List<MethodHandle> getters) {}

    private static final ClassValue<Optional<Shape>> SHAPES = new ClassValue<>() {
        @Override
        protected Optional<Shape> computeValue(Class<?> type) {
            try {
                var target = PortableLambda.isLambda(type) ? PortableLambda.targetOf(type) : null;
                return target == null
                        ? Optional.empty()
                        : Optional.of(new Shape(
                                type.getNestHost().getName() + " " + String.join(" ", target),
                                PortableLambda.gettersOf(type)));
            } catch (Throwable _) {
                return Optional.empty();
            }
        }
    };

    private final ClassLoader loader;
    private final Map<String, MethodHandle> methods = new ConcurrentHashMap<>();

    public QuickLambda(ClassLoader loader) {
        this.loader = loader;
    }

    /** Returns the name and then the values, or nothing if it has no such form. */
    public static List<@Nullable Object> partsOf(Object lambda) {
        var shape = SHAPES.get(lambda.getClass());
        var parts = new ArrayList<@Nullable Object>();
        if (shape.isPresent() && SessionAccess.session() == null) {
            parts.add(shape.get().name());
            try {
                for (var getter : shape.get().getters()) {
                    parts.add((Object) getter.invokeExact(lambda));
                }
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }
        return parts;
    }

    public @Nullable Object call(List<@Nullable Object> parts) throws Throwable {
        var name = (String) requireNonNull(parts.getFirst());
        var method = methods.get(name);
        if (method == null) {
            var words = name.split(" ", -1);
            var found = PortableLambda.find(Class.forName(words[0], false, loader), words[1], words[2], words[3]);
            method = found.asType(found.type().generic()).asSpreader(Object[].class, parts.size() - 1);
            methods.put(name, method);
        }
        return (Object) method.invokeExact(parts.subList(1, parts.size()).toArray());
    }
}
