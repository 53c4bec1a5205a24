package dev.bobbin.engine.closure;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.Rdd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serializes functions with all that they capture. */
public final class Closures {
    /** Says which captured object cannot be serialized, and how the function reaches it. */
    public static final class UnserializableException extends IOException {
        final String problem;

        UnserializableException(String problem, String path) {
            super(problem + path);
            this.problem = problem;
        }
    }

    private Closures() {}

    public static void write(Object root, OutputStream out) throws IOException {
        write(root, out, _ -> {});
    }

    /** The classes of the objects that the root holds and, as {@code class#method}, the methods of its lambdas. */
    static Set<String> codeIn(Object root) throws IOException {
        var code = new HashSet<String>();
        write(
                root,
                OutputStream.nullOutputStream(),
                object -> code.add(
                        switch (object) {
                            case SerializedLambda lambda ->
                                lambda.getImplClass().replace('/', '.') + "#" + lambda.getImplMethodName();
                            case PortableLambda lambda -> lambda.owner() + "#" + lambda.method();
                            case PlainData data -> data.type().getName();
                            default -> object.getClass().getName();
                        }));
        return code;
    }

    private static void write(Object root, OutputStream out, Consumer<Object> observer) throws IOException {
        serialize(root, out, observer, culprit -> {
            var problem = culprit instanceof Rdd || culprit instanceof Bobbin
                    ? "A dataset or a Bobbin can be used only on the driver, and not inside a task"
                    : culprit.getClass().getName() + " is not Serializable"
                            + (culprit instanceof PrintStream ? " (for System.out::println, write IO::println)" : "");
            throw new UnserializableException(
                    problem + ".", " It is reached through:" + ObjectGraph.pathTo(culprit, root));
        });
    }

    public static Object read(byte[] bytes, ClassLoader loader) throws IOException, ClassNotFoundException {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                try {
                    return Class.forName(type.getName(), false, loader);
                } catch (ClassNotFoundException _) {
                    // Primitive types have no loader.
                    return super.resolveClass(type);
                }
            }
        }) {
            return in.readObject();
        }
    }

    /** Whether tasks can share one copy, because nothing in it can change. */
    public static boolean isDeeplyImmutable(Object root) {
        return ObjectGraph.isDeeplyImmutable(root);
    }

    /** Keeps an exception's type, message and stack, and leaves out any field that cannot travel. */
    public static byte[] writeException(Throwable thrown) {
        var out = new ByteArrayOutputStream();
        try {
            serialize(thrown, out, _ -> {}, _ -> null);
            return out.toByteArray();
        } catch (IOException | RuntimeException | StackOverflowError _) {
            var standIn = new BobbinException(describe(thrown));
            standIn.setStackTrace(thrown.getStackTrace());
            return writeException(standIn);
        }
    }

    /** As {@code toString}, which in a program's own exception may itself fail. */
    public static String describe(Throwable thrown) {
        try {
            return thrown.toString();
        } catch (RuntimeException | StackOverflowError _) {
            return thrown.getClass().getName();
        }
    }

    /** Returns null if there is none or it cannot be rebuilt here, in which case its summary must do. */
    public static @Nullable Throwable readException(byte[] bytes, ClassLoader loader) {
        try {
            return bytes.length == 0 ? null : (Throwable) read(bytes, loader);
        } catch (IOException | ClassNotFoundException | RuntimeException _) {
            return null;
        }
    }

    private interface Substitute {
        @Nullable
        Object forUnserializable(Object culprit) throws IOException;
    }

    private static void serialize(Object root, OutputStream out, Consumer<Object> observer, Substitute substitute)
            throws IOException {
        var stream = new ObjectOutputStream(out) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object object) throws IOException {
                Object written = object instanceof Serializable
                        ? object
                        : object.getClass().isHidden() ? PortableLambda.of(object) : PlainData.of(object);
                if (written == null) {
                    return substitute.forUnserializable(object);
                }
                observer.accept(written);
                return written;
            }
        };
        stream.writeObject(root);
        stream.flush();
    }
}
