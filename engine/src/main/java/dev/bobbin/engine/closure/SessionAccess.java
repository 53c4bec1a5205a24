package dev.bobbin.engine.closure;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.TaskAbort;
import dev.bobbin.spi.CurrentTask;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What a shell's classes call. In a task they see the values that came with its code, and elsewhere the session's own. */
public final class SessionAccess {
    public static final String GET = "get";
    public static final String SET = "set";
    public static final String CALL = "call";

    private static volatile @Nullable Session session;

    private SessionAccess() {}

    /** Makes this JVM a shell's. */
    public static void open(Session opened) {
        session = opened;
    }

    public static boolean isOpen() {
        return session != null;
    }

    static @Nullable Session session() {
        return session;
    }

    /** The bootstrap method of each access. */
    public static CallSite link(MethodHandles.Lookup caller, String kind, MethodType type, int slot, String name)
            throws ReflectiveOperationException {
        var lookup = MethodHandles.lookup();
        var reader =
                MethodType.methodType(kind.equals(CALL) ? MethodHandle.class : Object.class, int.class, String.class);
        var target =
                kind.equals(SET) ? MethodType.methodType(void.class, int.class, String.class, Object.class) : reader;
        var bound = MethodHandles.insertArguments(lookup.findStatic(SessionAccess.class, kind, target), 0, slot, name);
        return new ConstantCallSite(
                kind.equals(CALL)
                        ? MethodHandles.foldArguments(MethodHandles.exactInvoker(type), bound)
                        : bound.asType(type));
    }

    /** Called in each turn of a loop, so that Ctrl-C ends it. The program's own threads keep their interrupts. */
    public static void checkStop() {
        var thread = Thread.currentThread();
        if (thread.isInterrupted() && thread.getName().startsWith("bobbin-")) {
            throw new CancellationException("Interrupted");
        }
    }

    static @Nullable Object get(int slot, String name) {
        var own = session;
        return own != null && !CurrentTask.CONTEXT.isBound() ? own.get(slot) : Bindings.get(slot, name);
    }

    static void set(int slot, String name, @Nullable Object value) {
        var own = session;
        if (own == null || CurrentTask.CONTEXT.isBound()) {
            throw new TaskAbort(
                    "A task cannot assign the session variable " + name
                            + ", since it has only a copy. Return the value, or use an accumulator.",
                    null);
        }
        own.set(slot, value);
    }

    static MethodHandle call(int slot, String name) throws ReflectiveOperationException {
        return ((Session.Method) requireNonNull(get(slot, name))).handle();
    }
}
