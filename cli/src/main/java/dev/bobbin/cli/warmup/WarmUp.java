package dev.bobbin.cli.warmup;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.StartupCache;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code bobbin warm-up}. It also runs by itself, in the background, once the first job on a new installation is over. */
public final class WarmUp {
    private WarmUp() {}

    public static void run() throws IOException, InterruptedException {
        var installation = Installation.require("warm-up");
        var directory = Files.createDirectories(Installation.cacheDirectory().orElseThrow());
        try (var lockFile = FileChannel.open(
                        directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                var _ = lockFile.lock()) {
            if (installation.isTrained()) {
                return;
            }
            var stamp = installation.stamp();
            Scratch.delete(directory.resolve("names"));
            var failures = new ArrayList<Path>();
            for (var cache : StartupCache.values()) {
                train(cache, installation, directory).ifPresent(failures::add);
            }
            // Even after a failure, which would otherwise be repeated after every run.
            Files.writeString(Installation.stampFile(directory), stamp);
            if (!failures.isEmpty()) {
                throw new BobbinException(
                        "Training failed, so Bobbin will start more slowly. See %s, and delete that directory to try again."
                                .formatted(failures.getFirst()));
            }
        }
    }

    public static void startInBackgroundIfNeeded() {
        var installation = Installation.find();
        var directory = Installation.cacheDirectory();
        try {
            if (installation.isPresent()
                    && directory.isPresent()
                    && !installation.get().isTrained()
                    && Files.isWritable(Files.createDirectories(directory.get()))) {
                var builder = new ProcessBuilder(
                        "nice", installation.get().home().resolve("bin/bobbin").toString(), "warm-up");
                builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
                builder.directory(directory.get().toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
            }
        } catch (IOException _) {
            // Without a writable cache, Bobbin only starts more slowly.
        }
    }

    /** Returns the log if the training failed. */
    private static Optional<Path> train(StartupCache cache, Installation installation, Path directory)
            throws IOException, InterruptedException {
        var draft = directory.resolve("draft.aot");
        var log = directory.resolve(cache.fileName() + ".log");
        Files.deleteIfExists(cache.in(directory));
        // Nothing but the root jar: a cache cannot be made with a directory on the class path.
        var training = new ProcessBuilder(
                Installation.javaExecutable(),
                "-XX:AOTCacheOutput=" + draft,
                "-cp",
                installation.rootJar().toString(),
                Rehearsal.class.getName(),
                cache.name());
        training.command().addAll(1, installation.options());
        training.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        // The site's defaults and cluster have no part in the rehearsal.
        training.environment().keySet().removeIf(name -> name.matches("SPARK_.*|MASTER|DEPLOY_MODE"));
        training.environment().put("BOBBIN_CONF_DIR", directory.toString());
        if (training.redirectErrorStream(true)
                                .redirectOutput(log.toFile())
                                .start()
                                .waitFor()
                        != 0
                || !Files.exists(draft)) {
            return Optional.of(log);
        }
        Files.move(draft, cache.in(directory), StandardCopyOption.ATOMIC_MOVE);
        Files.delete(log);
        return Optional.empty();
    }
}
