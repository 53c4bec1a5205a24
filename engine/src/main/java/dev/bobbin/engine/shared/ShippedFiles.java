package dev.bobbin.engine.shared;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.protocol.ToExecutor.AddFile;
import dev.bobbin.engine.Environment;
import dev.bobbin.spi.CurrentTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;

/** The files that were added to a program, as one driver or executor has them. */
public final class ShippedFiles implements AutoCloseable {
    /** For threads that run no task. */
    private static final List<ShippedFiles> OPEN = new CopyOnWriteArrayList<>();

    private final Scratch scratch;
    private final UserClassLoader loader;
    private final Map<String, Path> files = new ConcurrentHashMap<>();
    private final Queue<AddFile> announced = new ConcurrentLinkedQueue<>();
    private final ReentrantLock fetching = new ReentrantLock();

    public ShippedFiles(Scratch scratch, Environment environment) {
        this.scratch = scratch;
        this.loader = environment.loader();
        files.putAll(environment.files());
        OPEN.addFirst(this);
    }

    /** Implements {@link Bobbin#file}. */
    public static Path require(String name) {
        var candidates =
                CurrentTask.CONTEXT.isBound() ? List.of(Surroundings.current().files()) : OPEN;
        return candidates.stream()
                .flatMap(shipped -> shipped.find(name).stream())
                .findFirst()
                .or(() -> Submission.current()
                        .map(submission -> submission.files().get(name)))
                .orElseThrow(() -> new BobbinException(
                        "No file named %s was shipped with the program, which has %s. Give it to --files or addFile."
                                .formatted(
                                        name,
                                        candidates.stream()
                                                .flatMap(shipped -> shipped.files.keySet().stream())
                                                .sorted()
                                                .distinct()
                                                .limit(20)
                                                .toList())));
    }

    public Optional<Path> find(String name) {
        return Optional.ofNullable(files.get(name));
    }

    public void put(String name, byte[] content, boolean isJar) throws IOException {
        var file = Files.write(scratch.newDirectory("file").resolve(name), content);
        // It may be a script for `pipe`.
        file.toFile().setExecutable(true);
        files.put(name, file);
        if (isJar) {
            loader.add(file);
        }
    }

    public void announce(AddFile file) {
        announced.add(file);
    }

    /** Returns once all announced files are here. */
    public void fetchAnnounced(Broadcasts broadcasts) throws IOException, InterruptedException {
        if (announced.isEmpty()) {
            return;
        }
        fetching.lockInterruptibly();
        try {
            for (var file = announced.peek(); file != null; file = announced.peek()) {
                put(
                        file.name(),
                        (byte[]) requireNonNull(broadcasts.fetch(file.broadcast(), file.name())),
                        file.isJar());
                announced.remove();
            }
        } finally {
            fetching.unlock();
        }
    }

    @Override
    public void close() {
        OPEN.remove(this);
    }
}
