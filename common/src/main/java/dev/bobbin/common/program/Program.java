package dev.bobbin.common.program;

import dev.bobbin.Application;
import dev.bobbin.BobbinException;
import dev.bobbin.common.wire.MessageCodec;
import java.util.List;

/** A user's program: what goes with it, the jar with the main class first, and what to call. */
public record Program(String mainClass, List<Item> items, List<String> arguments) {
    public static MessageCodec<Program> codec() {
        return new MessageCodec<>(Program.class);
    }

    /** Thrown when the program has no such class. */
    public static final class MissingClassException extends BobbinException {
        public static final int EXIT_CODE = 101;

        MissingClassException(String message) {
            super(message);
        }
    }

    public List<Item> jars() {
        return items.stream().filter(item -> item.kind() == Item.Kind.JAR).toList();
    }

    /** Finds the entry point, and runs none of the program's code. */
    public Application load(ClassLoader loader) {
        try {
            return new MainApplication(Class.forName(mainClass, false, loader));
        } catch (ClassNotFoundException e) {
            var jars = jars();
            var searched =
                    jars.isEmpty() ? "no jar" : jars.getFirst().name() + (jars.size() == 1 ? "" : " or the other jars");
            throw new MissingClassException("There is no class %s in %s. Give --class the full name of the main class."
                    .formatted(mainClass, searched));
        } catch (LinkageError e) {
            throw new MissingClassException(
                    "Class %s cannot be loaded: %s. Add what it needs with --jars, or compile it for Java %d or older."
                            .formatted(mainClass, e, Runtime.version().feature()));
        }
    }
}
