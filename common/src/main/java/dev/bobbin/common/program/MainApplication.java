package dev.bobbin.common.program;

import dev.bobbin.Application;
import dev.bobbin.BobbinException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a class that is an {@link Application}, or has any {@code main} that {@code java} accepts. */
final class MainApplication implements Application {
    private final Class<?> type;
    private final @Nullable Method main;

    MainApplication(Class<?> type) {
        this.type = type;
        main = Application.class.isAssignableFrom(type)
                ? null
                : findMain(String[].class)
                        .or(() -> findMain())
                        .orElseThrow(() -> new BobbinException(
                                "Class %s has no main method and does not implement dev.bobbin.Application. Name another with --class."
                                        .formatted(type.getName())));
    }

    @Override
    public void start(List<String> arguments, Map<String, String> settings) throws Exception {
        try {
            if (main == null) {
                ((Application) instantiate()).start(arguments, settings);
                return;
            }
            main.setAccessible(true);
            var receiver = Modifier.isStatic(main.getModifiers()) ? null : instantiate();
            if (main.getParameterCount() == 0) {
                main.invoke(receiver);
            } else {
                main.invoke(receiver, (Object) arguments.toArray(String[]::new));
            }
        } catch (InvocationTargetException e) {
            switch (e.getCause()) {
                case Exception thrown -> throw thrown;
                case Error thrown -> throw thrown;
                case null, default -> throw e;
            }
        }
    }

    private Object instantiate() throws ReflectiveOperationException {
        try {
            var constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException e) {
            throw new BobbinException("Class " + type.getName() + " needs a constructor without parameters.", e);
        }
    }

    private Optional<Method> findMain(Class<?>... parameters) {
        return Stream.concat(
                        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                                .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods())),
                        Arrays.stream(type.getMethods()))
                .filter(method -> method.getName().equals("main")
                        && method.getReturnType() == void.class
                        && !Modifier.isPrivate(method.getModifiers())
                        && Arrays.equals(method.getParameterTypes(), parameters))
                .findFirst();
    }
}
