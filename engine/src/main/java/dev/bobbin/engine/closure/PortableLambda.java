package dev.bobbin.engine.closure;

import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serial;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The serial form of a lambda that was not declared {@code Serializable}, such as the key extractor in {@code
 * Comparator.comparing(Pair::value)}: the method that it calls and the values that it captured. Without this, every
 * comparator would need a cast.
 *
 * <p>The JDK has no public way to ask a lambda for its method, so this reads the constant pool of its class. It answers
 * only when the pool leaves no doubt; any other lambda is reported as not serializable.
 */
record PortableLambda(
        Class<?> face, Class<?> host, String owner, String method, String descriptor, List<@Nullable Object> captured)
        implements Serializable {

    /** What each rebuilt lambda was made from, so that it can be sent on. That may reach the lambda, which so must be what holds it. */
    private static final Map<Object, WeakReference<PortableLambda>> REBUILT =
            Collections.synchronizedMap(new WeakHashMap<>());

    static @Nullable PortableLambda of(Object object) {
        var type = object.getClass();
        if (MethodHandleProxies.isWrapperInstance(object)) {
            return Optional.ofNullable(REBUILT.get(object))
                    .map(WeakReference::get)
                    .orElse(null);
        }
        if (!isLambda(type) || type.getInterfaces().length != 1) {
            return null;
        }
        try {
            var target = targetOf(type);
            if (target == null || !Modifier.isPublic(type.getInterfaces()[0].getModifiers())) {
                return null;
            }
            var captured = new ArrayList<@Nullable Object>();
            for (var getter : gettersOf(type)) {
                captured.add((Object) getter.invokeExact(object));
            }
            return new PortableLambda(
                    type.getInterfaces()[0],
                    type.getNestHost(),
                    target[0].replace('/', '.'),
                    target[1],
                    target[2],
                    captured);
        } catch (Throwable _) {
            // Another JDK lays lambdas out differently.
            return null;
        }
    }

    static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.getName().contains("$$Lambda");
    }

    /** For what it has captured, in order. Each takes and gives an {@code Object}. */
    static List<MethodHandle> gettersOf(Class<?> lambda) throws ReflectiveOperationException {
        var getters = new ArrayList<MethodHandle>();
        for (int i = 1; i <= ObjectGraph.fieldsOf(lambda).size(); i++) {
            getters.add(Internals.LOOKUP
                    .unreflectGetter(lambda.getDeclaredField("arg$" + i))
                    .asType(MethodType.genericMethodType(1)));
        }
        return getters;
    }

    /** The class, name and descriptor of the one method that the lambda's class calls, boxing aside. */
    static String @Nullable [] targetOf(Class<?> lambda) throws Throwable {
        Object pool = Internals.call(lambda, "getConstantPool");
        var calls = new ArrayList<String[]>();
        for (int i = 1; i < (int) Internals.call(pool, "getSize"); i++) {
            if (Internals.call(pool, "getTagAt", i).toString().endsWith("METHODREF")) {
                calls.add((String[]) Internals.call(pool, "getMemberRefInfoAt", i));
            }
        }
        calls.removeIf(
                call -> call[0].matches("java/lang/(Object|invoke/SerializedLambda)") && call[1].equals("<init>"));
        if (calls.size() > 1) {
            calls.removeIf(PortableLambda::isBoxing);
        }
        return calls.size() == 1 && !calls.getFirst()[0].equals("java/lang/invoke/MethodHandle")
                ? calls.getFirst()
                : null;
    }

    private static boolean isBoxing(String[] call) {
        return call[0].matches("java/lang/(Number|Long|Integer|Short|Byte|Character|Boolean|Double|Float)")
                && (call[1] + call[2]).matches("valueOf\\(.\\).*|[a-z]+Value\\(\\).");
    }

    @Serial
    private Object readResolve() throws ObjectStreamException {
        try {
            var bound = MethodHandles.insertArguments(find(host, owner, method, descriptor), 0, captured.toArray());
            var rebuilt = MethodHandleProxies.asInterfaceInstance(
                    face, MethodHandles.dropArguments(bound, 0, Object.class).bindTo(this));
            REBUILT.put(rebuilt, new WeakReference<>(this));
            return rebuilt;
        } catch (ReflectiveOperationException e) {
            throw new InvalidObjectException("Cannot find " + owner + "." + method, e);
        }
    }

    static MethodHandle find(Class<?> host, String owner, String method, String descriptor)
            throws ReflectiveOperationException {
        return lookUp(host, owner.replace('/', '.'), method, descriptor).asFixedArity();
    }

    private static MethodHandle lookUp(Class<?> host, String owner, String method, String descriptor)
            throws ReflectiveOperationException {
        var type = Class.forName(owner, false, host.getClassLoader());
        var signature = MethodType.fromMethodDescriptorString(descriptor, host.getClassLoader());
        var lookup = Internals.LOOKUP.in(host);
        if (method.equals("<init>")) {
            return lookup.findConstructor(type, signature.changeReturnType(void.class));
        }
        try {
            return lookup.findStatic(type, method, signature);
        } catch (IllegalAccessException | NoSuchMethodException _) {
            return lookup.findVirtual(type, method, signature);
        }
    }

    /** Access that needs no command-line flag, so that programs started from an IDE behave the same. */
    private static final class Internals {
        static final MethodHandles.Lookup LOOKUP = unrestrictedLookup();

        static Object call(Object receiver, String name, Object... arguments) throws Throwable {
            var parameters = arguments.length == 0 ? new Class<?>[0] : new Class<?>[] {int.class};
            return LOOKUP.unreflect(receiver.getClass().getDeclaredMethod(name, parameters))
                    .bindTo(receiver)
                    .invokeWithArguments(arguments);
        }

        private static MethodHandles.Lookup unrestrictedLookup() {
            try {
                // The factory that the JDK keeps for serialization libraries. Naming it would draw a compiler warning.
                var factory = Class.forName("sun.reflect.ReflectionFactory");
                var hidden = MethodHandles.Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
                var usable = (Constructor<?>) factory.getMethod(
                                "newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                MethodHandles.Lookup.class,
                                hidden);
                int allModes = -1;
                return (MethodHandles.Lookup) usable.newInstance(Object.class, null, allModes);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
