package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.engine.codec.Contents;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Output that is written beside its place, under a hidden name, and then renamed. A committer alone would leave a
 * directory that blocks the next run if the driver were killed, and one that looks whole if it were killed while
 * committing.
 */
final class StagedDirectory {
    private static final String INFIX = ".bobbin-";
    private static final String REPLACED = "replaced";
    private static final String OVERTAKEN = "another job has saved there meanwhile";

    private final FileSystem system;
    private final Path target;
    private final Path staging;
    private final boolean overwrite;

    StagedDirectory(String directory, boolean overwrite, Configuration configuration) throws IOException {
        var given = new Path(directory);
        this.system = given.getFileSystem(configuration);
        this.target = system.makeQualified(given);
        this.overwrite = overwrite;
        if (target.isRoot()) {
            throw new IOException("it is the root of its file system");
        }
        this.staging = sibling(UUID.randomUUID().toString());
        if (!requireRoom() && overwrite) {
            restoreWhatAKilledRunMoved();
        }
        system.create(claim()).close();
    }

    Path output() {
        return new Path(staging, "output" + staging.getName());
    }

    /** A file that shows that the staging directory is the one which the driver made, and still whole. */
    Path claim() {
        return new Path(staging, "claim");
    }

    /** Returns the target's name if something there was replaced. An interrupt does not stop it halfway. */
    Optional<String> publish() throws IOException {
        var swap = new FutureTask<>(this::swap);
        CompletableFuture.runAsync(swap, work -> Threads.start("publish", work)).join();
        return Threads.resultOf(swap) ? Optional.of(target.toString()) : Optional.empty();
    }

    private boolean swap() throws IOException {
        system.mkdirs(output());
        if (!system.exists(claim())) {
            throw new IOException(OVERTAKEN);
        }
        var replaced = new Path(staging, REPLACED);
        boolean replacing = requireRoom();
        if (replacing) {
            rename(target, replaced);
        }
        try {
            rename(output(), target);
        } catch (IOException e) {
            if (replacing && !system.rename(replaced, target)) {
                throw new IOException(e.getMessage() + ". What was there is now in " + replaced, e);
            }
            throw e;
        }
        // A rename to a directory that has just appeared moves into it.
        if (system.delete(new Path(target, output().getName()), true)) {
            throw new IOException(OVERTAKEN);
        }
        sweep();
        return replacing;
    }

    private void restoreWhatAKilledRunMoved() throws IOException {
        for (var other : system.exists(target.getParent()) ? stagingDirectories() : new FileStatus[0]) {
            var replaced = new Path(other.getPath(), REPLACED);
            if (system.exists(replaced)
                    && !system.exists(target)
                    && system.exists(
                            new Path(other.getPath(), "output" + other.getPath().getName()))) {
                rename(replaced, target);
            }
        }
    }

    private FileStatus[] stagingDirectories() throws IOException {
        var prefix = sibling("").getName();
        return system.listStatus(target.getParent(), path -> path.getName().startsWith(prefix));
    }

    /** What was to be replaced is never deleted here. */
    void discard() throws IOException {
        system.delete(system.exists(new Path(staging, REPLACED)) ? output() : staging, true);
    }

    /** Deletes this staging directory, and those of earlier runs that were killed. */
    private void sweep() {
        try {
            for (var other : stagingDirectories()) {
                // Taken away in one step, so that a job which is still running cannot publish a part of it.
                if (!other.getPath().getName().equals(staging.getName())) {
                    system.rename(
                            other.getPath(), new Path(staging, other.getPath().getName()));
                }
            }
            system.delete(staging, true);
        } catch (IOException e) {
            Console.say(target + " is saved, but " + staging + " could not be deleted: " + e.getMessage());
        }
    }

    /** Returns whether there is something to replace. */
    private boolean requireRoom() throws IOException {
        boolean taken = system.exists(target);
        if (taken && !overwrite) {
            throw new BobbinException(
                    target + " already exists. Delete it, save to another directory, or give SaveOption.OVERWRITE.");
        }
        return taken;
    }

    private Path sibling(String suffix) {
        // Named by a hash, as the target's own name may be as long as a name can be.
        return new Path(target.getParent(), INFIX + Long.toHexString(Contents.hash(target.getName())) + "-" + suffix);
    }

    private void rename(Path from, Path to) throws IOException {
        if (!system.rename(from, to)) {
            throw new IOException("could not rename " + from + " to " + to);
        }
    }
}
