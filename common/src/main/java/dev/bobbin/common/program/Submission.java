package dev.bobbin.common.program;

import dev.bobbin.Application;
import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.settings.Settings;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The program that this JVM was started for, if {@code bobbin submit} started it. */
public final class Submission {
    private static volatile @Nullable Submission current;

    private final Program program;
    private final Settings settings;
    private final UserClassLoader loader;
    private final Application application;
    private final List<Consumer<Outcome>> atEnd = new CopyOnWriteArrayList<>();

    /** @throws BobbinException if the program has no entry point */
    public Submission(Program program, Settings settings) {
        this.program = program;
        this.settings = settings;
        this.loader = new UserClassLoader(program.jarPaths());
        this.application = program.load(loader);
    }

    public static Optional<Submission> current() {
        return Optional.ofNullable(current);
    }

    public Program program() {
        return program;
    }

    public Settings settings() {
        return settings;
    }

    public UserClassLoader loader() {
        return loader;
    }

    /**
     * Runs the program on this thread, which should be the main one, and lets what it throws escape. The JVM then does
     * the rest as for any program: prints the exception, waits for other threads, runs hooks and sets the exit status.
     */
    public void run(Consumer<Throwable> onException) throws Exception {
        current = this;
        Thread.currentThread().setContextClassLoader(loader);
        try {
            application.start(program.arguments(), settings.asMap());
        } catch (Exception | Error thrown) {
            hideLauncherFrames(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
            onException.accept(thrown);
            throw thrown;
        }
    }

    /** Asks to be told how the program ended, while the JVM is exiting. */
    public void atEnd(Consumer<Outcome> listener) {
        atEnd.add(listener);
    }

    /** Ends the program because its application is gone, so that the exit code agrees with the cluster's record. */
    public void abort(String reason) {
        Console.say(reason);
        System.exit(1);
    }

    public void ended(Outcome outcome) {
        atEnd.forEach(listener -> listener.accept(outcome));
    }

    private static void hideLauncherFrames(Throwable thrown, Set<Throwable> seen) {
        if (!seen.add(thrown)) {
            return;
        }
        var frames = thrown.getStackTrace();
        int launcher = 0;
        while (launcher < frames.length && !frames[launcher].getClassName().equals(MainApplication.class.getName())) {
            launcher++;
        }
        if (launcher < frames.length) {
            while (launcher > 0 && frames[launcher - 1].getClassName().contains(".reflect.")) {
                launcher--;
            }
            thrown.setStackTrace(Arrays.copyOf(frames, launcher));
        }
        Stream.concat(Stream.ofNullable(thrown.getCause()), Arrays.stream(thrown.getSuppressed()))
                .forEach(nested -> hideLauncherFrames(nested, seen));
    }
}
