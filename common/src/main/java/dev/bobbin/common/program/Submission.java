package dev.bobbin.common.program;

import dev.bobbin.Application;
import dev.bobbin.common.Console;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private final Map<String, Path> files;
    private final CompletableFuture<String> firstFailure = new CompletableFuture<>();

    private volatile @Nullable AtomicBoolean applicationLost;

    /** Throws if the program has no entry point. */
    public Submission(Program program, Installed installed, Settings settings) throws IOException {
        this.files = installed.files();
        this.program = program;
        this.settings = settings;
        this.loader = new UserClassLoader(installed
                .behind(List.of(settings.get(Keys.DRIVER_CLASS_PATH), settings.get(Keys.DRIVER_DEFAULT_CLASS_PATH)))
                .classPath());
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

    public Map<String, Path> files() {
        return files;
    }

    /** Completes with the message of the first job that fails. */
    public CompletableFuture<String> firstFailure() {
        return firstFailure;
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
            if (thrown instanceof OutOfMemoryError) {
                Console.say("The driver is out of memory. Raise --driver-memory, or bring less data to it.");
            }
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
        var survivor = applicationLost;
        if (survivor == null) {
            System.exit(1);
        } else {
            survivor.set(true);
        }
    }

    /** Has {@link #abort} set the returned flag, and not end the program. */
    public AtomicBoolean outliveApplication() {
        var flag = new AtomicBoolean();
        applicationLost = flag;
        return flag;
    }

    public void ended(Outcome outcome) {
        atEnd.forEach(listener -> listener.accept(outcome.after(firstFailure.getNow(""))));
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
