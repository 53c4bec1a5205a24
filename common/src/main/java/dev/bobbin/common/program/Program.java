package dev.bobbin.common.program;

import dev.bobbin.Application;
import dev.bobbin.BobbinException;
import java.nio.file.Path;
import java.util.List;

/** A user's program: its jars, the one with the main class first, and what to call. */
public record Program(String mainClass, List<String> jars, List<String> arguments) {
    /** Thrown when the program has no such class. */
    public static final class MissingClassException extends BobbinException {
        MissingClassException(String message) {
            super(message);
        }
    }

    public List<Path> jarPaths() {
        return jars.stream().map(Path::of).toList();
    }

    /** Finds the entry point, and runs none of the program's code. */
    public Application load(ClassLoader loader) {
        try {
            return new MainApplication(Class.forName(mainClass, false, loader));
        } catch (ClassNotFoundException e) {
            throw new MissingClassException("There is no class %s in %s. Give --class the full name of the main class."
                    .formatted(mainClass, String.join(", ", jars)));
        } catch (LinkageError e) {
            throw new MissingClassException(
                    "Class %s cannot be loaded: %s. Add what it needs with --jars, or compile it for Java %d or older."
                            .formatted(mainClass, e, Runtime.version().feature()));
        }
    }
}
