package dev.bobbin.common;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How much is logged through SLF4J in this JVM. */
public final class Logging {
    /** From the most talkative to silence. */
    public enum Level {
        ALL,
        TRACE,
        DEBUG,
        INFO,
        WARN,
        ERROR,
        FATAL,
        OFF
    }

    private static volatile @Nullable Level chosen;

    private Logging() {}

    /** Refuses a name that is no level's. */
    public static void setLevel(String name) {
        chosen = Arrays.stream(Level.values())
                .filter(level -> level.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no log level " + name + ". Use one of " + Arrays.toString(Level.values())));
    }

    /** Hadoop warns about much that is normal, and throws what is not, so it stays quiet unless detail is asked for. */
    public static Level levelOf(boolean hadoop) {
        var level = requireNonNullElse(chosen, Level.INFO);
        return hadoop && (level == Level.INFO || level == Level.WARN) ? Level.ERROR : level;
    }
}
