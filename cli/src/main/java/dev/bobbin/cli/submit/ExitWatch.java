package dev.bobbin.cli.submit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.common.program.Outcome;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns the status with which the JVM is exiting. Shutdown hooks are not told it, but just before they run the JVM logs
 * it to the system logger {@code java.lang.Runtime}. All other system loggers go to {@code java.util.logging}, as they
 * would without this service.
 */
public final class ExitWatch extends System.LoggerFinder {
    private static final AtomicReference<@Nullable Outcome> FIRST_EXIT = new AtomicReference<>();

    /** It is empty if the JVM is exiting because its last thread has ended. */
    static Optional<Outcome> outcome() {
        return Optional.ofNullable(FIRST_EXIT.get());
    }

    @Override
    public System.Logger getLogger(String name, Module module) {
        return new Bridge(name);
    }

    private static void record(Throwable notice) {
        var message = String.valueOf(notice.getMessage());
        int status = Integer.parseInt(message.substring(message.indexOf('(') + 1, message.indexOf(')'))) & 0xFF;
        boolean bySignal = Arrays.stream(notice.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith("java.lang.Terminator"));
        FIRST_EXIT.compareAndSet(
                null,
                bySignal
                        ? new Outcome(
                                Outcome.Kind.KILLED, status, "The client was stopped by signal " + (status - 128) + ".")
                        : Outcome.ofExitCode(status));
    }

    private record Bridge(String name) implements System.Logger {
        private static final Map<Level, java.util.logging.Level> LEVELS = Stream.of(Level.values())
                .collect(toMap(
                        level -> level, level -> java.util.logging.Level.parse(Integer.toString(level.getSeverity()))));

        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isLoggable(Level level) {
            return isExitLogger() || delegate().isLoggable(convert(level));
        }

        @Override
        public void log(
                Level level, @Nullable ResourceBundle bundle, @Nullable String message, @Nullable Throwable thrown) {
            if (isExitLogger() && thrown != null) {
                record(thrown);
            } else {
                delegate().logrb(convert(level), name, null, bundle, message, thrown);
            }
        }

        @Override
        public void log(
                Level level,
                @Nullable ResourceBundle bundle,
                @Nullable String format,
                @Nullable Object @Nullable ... parameters) {
            delegate().logrb(convert(level), name, null, bundle, format, parameters);
        }

        private boolean isExitLogger() {
            return name.equals(Runtime.class.getName());
        }

        private java.util.logging.Logger delegate() {
            return java.util.logging.Logger.getLogger(name);
        }

        private static java.util.logging.Level convert(Level level) {
            return requireNonNull(LEVELS.get(level));
        }
    }
}
