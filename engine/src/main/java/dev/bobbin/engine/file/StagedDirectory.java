package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.engine.codec.Contents;
import java.io.IOException;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Output that is written beside its place, under a hidden name, and then renamed. A committer alone would leave a
 * directory that blocks the next run if the driver were killed, and one that looks whole if it were killed while
 * committing.
 */
final class StagedDirectory {
    private static final String INFIX = ".bobbin-";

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
        requireRoom();
        system.create(claim()).close();
    }

    Path output() {
        return new Path(staging, "output");
    }

    /** A file that shows that the staging directory is the one which the driver made, and still whole. */
    Path claim() {
        return new Path(staging, "claim");
    }

    void publish() throws IOException {
        if (!system.exists(claim())) {
            throw new IOException("another job has saved there meanwhile");
        }
        system.mkdirs(output());
        var replaced = new Path(staging, "replaced");
        boolean replacing = requireRoom();
        if (replacing) {
            rename(target, replaced);
        }
        try {
            rename(output(), target);
        } catch (IOException e) {
            if (replacing) {
                rename(replaced, target);
            }
            throw e;
        }
        sweep();
    }

    /** What was to be replaced is never deleted here. */
    void discard() throws IOException {
        system.delete(system.exists(new Path(staging, "replaced")) ? output() : staging, true);
    }

    /** Deletes this staging directory, and those of earlier runs that were killed. */
    private void sweep() {
        try {
            var prefix = sibling("").getName();
            for (var other :
                    system.listStatus(target.getParent(), path -> path.getName().startsWith(prefix))) {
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
