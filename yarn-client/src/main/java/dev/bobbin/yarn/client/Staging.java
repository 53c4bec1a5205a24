package dev.bobbin.yarn.client;

import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.master.ContainerImage;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The user's files on the cluster, all owner-only: {@code .bobbin/cache} for what later applications share, and {@code
 * .bobbin/staging/APPLICATION} for what goes when this one ends.
 */
final class Staging {
    private static final FsPermission OWNER_ONLY = new FsPermission("700");

    /** Writes a file's content. */
    @FunctionalInterface
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final FileSystem system;
    private final Path cache;
    private final Future<Path> own;
    private volatile boolean used;

    /** The application's name is needed only once something has to be uploaded. */
    Staging(Configuration site, Settings settings, CompletableFuture<String> application) throws IOException {
        var user = UserGroupInformation.getCurrentUser().getShortUserName();
        var given = settings.find(Keys.STAGING_DIRECTORY).map(directory -> new Path(directory, user));
        // Not the shared instance, which the program may close, and not closed by Hadoop while the JVM exits.
        var configuration = new Configuration(site);
        configuration.setBoolean("fs.automatic.close", false);
        system = FileSystem.newInstance(
                given.map(Path::toUri).orElseGet(() -> FileSystem.getDefaultUri(configuration)), configuration);
        var root = new Path(system.makeQualified(given.orElseGet(system::getHomeDirectory)), ".bobbin");
        cache = new Path(root, "cache");
        own = application.thenApply(name -> new Path(root, "staging/" + name));
    }

    /** Returns the cached file, uploading it first if it is not there. It appears by a rename and never changes. */
    ContainerImage.Archive cached(String link, String fileName, Content content) throws IOException {
        var published = new Path(cache, fileName);
        try {
            return archive(link, system.getFileStatus(published), true);
        } catch (FileNotFoundException _) {
            var draft = upload(fileName, content);
            system.mkdirs(cache, OWNER_ONLY);
            // The rename fails if another submission got there first, with the same content.
            if (system.exists(published) || !system.rename(draft, published)) {
                system.delete(draft, false);
            }
            return archive(link, system.getFileStatus(published), true);
        }
    }

    ContainerImage.Archive forThisApplication(String link, Content content) throws IOException {
        return archive(link, system.getFileStatus(upload(link + ".tar", content)), false);
    }

    /** The directory that has to be deleted in the end, or empty if there is none. */
    String uriToDelete() throws IOException {
        return used ? Threads.resultOf(own).toUri().toString() : "";
    }

    synchronized void delete() {
        try {
            if (used) {
                system.delete(Threads.resultOf(own), true);
                used = false;
            }
        } catch (IOException e) {
            Console.say("Could not delete the staged files: " + YarnSetup.reasonOf(e));
        }
    }

    void close() {
        delete();
        Connection.closeQuietly(system);
    }

    static ContainerImage.Archive archive(String link, FileStatus file, boolean lasting) {
        return new ContainerImage.Archive(
                link, file.getPath().toUri().toString(), file.getLen(), file.getModificationTime(), lasting);
    }

    private Path upload(String fileName, Content content) throws IOException {
        var directory = Threads.resultOf(own);
        used = true;
        system.mkdirs(directory, OWNER_ONLY);
        var file = new Path(directory, fileName);
        try (var out = system.create(file, false)) {
            // Each small write to HDFS is checksummed on its own.
            var buffered = new BufferedOutputStream(out, 1 << 16);
            content.writeTo(buffered);
            buffered.flush();
        }
        return file;
    }
}
