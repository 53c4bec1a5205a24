package dev.bobbin.cli.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.engine.closure.Session;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.jshell.execution.DirectExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/** Runs JShell's snippets in this JVM, with their classes in the loader from which executors get them. */
final class SessionControl extends DirectExecutionControl implements ExecutionControlProvider {
    /** The methods that run a snippet's own statements. */
    private static final String DO_IT = "do_it";

    private final UserClassLoader loader;
    private final Slots slots;
    private final Rewriter rewriter;
    private final Map<String, byte[]> loaded = new HashMap<>();
    /** The class that each of the session's types now has, by the type's name. */
    private final Map<String, String> types = new HashMap<>();

    private @Nullable Thread running;

    SessionControl(UserClassLoader loader, Slots slots) {
        this.loader = loader;
        this.slots = slots;
        this.rewriter = new Rewriter(slots, loader);
    }

    @Override
    public String name() {
        return "bobbin";
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
        return this;
    }

    @Override
    public void load(ClassBytecodes[] classes) {
        Stream.of(classes).forEach(given -> rewriter.learn(given.name(), given.bytecodes()));
        var methods = new HashMap<String, List<MethodModel>>();
        for (var given : classes) {
            byte[] bytes = rewriter.rewrite(given.bytecodes());
            var own = ClassFile.of().parse(bytes).methods().stream()
                    .filter(method -> !method.methodName().stringValue().matches(DO_IT + ".*|<.*"))
                    .toList();
            loaded.put(given.name(), bytes);
            var type = Values.tidy(given.name());
            if (type.matches("[^\\d$][^$]*")) {
                Optional.ofNullable(types.put(type, given.name())).ifPresent(slots.reach::retire);
            }
            // A snippet with nothing to call stays here, and with it any literal that it holds.
            loader.define(
                    given.name(),
                    bytes,
                    !own.isEmpty()
                            || classes.length > 1
                            || new String(bytes, ISO_8859_1).contains("LambdaMetafactory"));
            if (Rewriter.isWrapper(given.name())) {
                ClassFile.of()
                        .parse(bytes)
                        .fields()
                        .forEach(field -> slots.declare(
                                field.fieldName().stringValue(),
                                field.fieldType().stringValue()));
            }
            methods.put(given.name(), Rewriter.isWrapper(given.name()) ? own : List.of());
        }
        methods.forEach((owner, declared) -> declared.stream()
                .filter(method -> !method.flags().has(AccessFlag.SYNTHETIC))
                .forEach(method -> {
                    var name = method.methodName().stringValue();
                    var descriptor = method.methodType().stringValue();
                    slots.set(slots.declare(name, descriptor), new Session.Method(classNamed(owner), name, descriptor));
                }));
    }

    /** A class cannot be changed. JShell is told so, and gives it a new name, unless it has come out the same. */
    @Override
    public void redefine(ClassBytecodes[] classes) throws NotImplementedException {
        for (var given : classes) {
            if (!Arrays.equals(rewriter.rewrite(given.bytecodes()), loaded.get(given.name()))) {
                throw new NotImplementedException(given.name() + " has changed");
            }
        }
    }

    @Override
    public String varValue(String className, String name) {
        var field = Stream.of(classNamed(className).getDeclaredFields())
                .filter(declared -> declared.getName().equals(name))
                .findFirst()
                .orElseThrow();
        return Values.show(slots.get(slots.numberOf(name, field.getType().descriptorString())));
    }

    /** The loader has the jars already. */
    @Override
    public void addToClasspath(String path) {}

    /** Interrupts the snippet, if one is running, but never the compiler. */
    @Override
    public synchronized void stop() {
        Optional.ofNullable(running).ifPresent(Thread::interrupt);
    }

    synchronized boolean isRunning() {
        return running != null;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return loader.loadClass(name);
    }

    @Override
    protected String invoke(Method snippet) throws Exception {
        setRunning(Thread.currentThread());
        try {
            var value = snippet.invoke(null);
            try {
                return Values.show(value);
            } catch (RuntimeException | StackOverflowError e) {
                throw new InvocationTargetException(e);
            }
        } finally {
            setRunning(null);
            Thread.interrupted();
        }
    }

    private synchronized void setRunning(@Nullable Thread thread) {
        running = thread;
    }

    private Class<?> classNamed(String name) {
        try {
            return findClass(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
