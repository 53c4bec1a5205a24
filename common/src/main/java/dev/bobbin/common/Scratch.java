package dev.bobbin.common;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A private temporary directory, made on first use and deleted on close or when the JVM exits. */
public final class Scratch implements AutoCloseable {
    private final List<Path> parents;
    private final List<Path> directories = new ArrayList<>();
    private final Thread cleanUp = new Thread(this::deleteAll, "bobbin-scratch");
    private int files;
    private boolean closed;

    /** Spreads its files over one directory in each of {@code parents}. */
    public Scratch(List<Path> parents) {
        this.parents = parents;
    }

    public static Scratch inTemporaryDirectory() {
        return new Scratch(List.of(Path.of(System.getProperty("java.io.tmpdir"))));
    }

    /** Creates an empty file whose name ends in {@code name}. */
    public synchronized Path newFile(String name) throws IOException {
        return Files.createFile(newPath(name));
    }

    public synchronized Path newDirectory(String name) throws IOException {
        return Files.createDirectory(newPath(name));
    }

    private Path newPath(String name) throws IOException {
        if (closed) {
            throw new IOException("The scratch directory is closed");
        }
        int disk = files % parents.size();
        if (disk == directories.size()) {
            if (directories.isEmpty()) {
                deleteAtExit();
            }
            directories.add(Files.createTempDirectory(parents.get(disk), "bobbin-"));
        }
        return directories.get(disk).resolve(files++ + "-" + name);
    }

    @Override
    public void close() {
        deleteAll();
        try {
            Runtime.getRuntime().removeShutdownHook(cleanUp);
        } catch (IllegalStateException _) {
            // The JVM is already exiting.
        }
    }

    /** Deletes a tree, and says so if it cannot. */
    public static void delete(Path root) {
        try (var paths = Files.walk(root)) {
            for (var path : paths.toList().reversed()) {
                Files.deleteIfExists(path);
            }
        } catch (NoSuchFileException _) {
            // Someone else has.
        } catch (IOException | UncheckedIOException e) {
            Console.say("Could not delete " + root + ": " + e);
        }
    }

    private void deleteAtExit() {
        try {
            Runtime.getRuntime().addShutdownHook(cleanUp);
        } catch (IllegalStateException _) {
            // A job run from a shutdown hook is cleaned up by close.
        }
    }

    private synchronized void deleteAll() {
        closed = true;
        directories.forEach(Scratch::delete);
        directories.clear();
    }
}
