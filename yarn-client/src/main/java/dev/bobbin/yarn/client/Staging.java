package dev.bobbin.yarn.client;

import static java.util.stream.Collectors.joining;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.file.HadoopSetup;
import dev.bobbin.yarn.master.ContainerImage;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The user's files on the cluster, all owner-only: {@code .bobbin/cache} for what later applications share, and {@code
 * .bobbin/staging/APPLICATION} for what goes when this one ends.
 */
public final class Staging {
    /** A cached file's time must never change, so an empty one beside it says when a cluster last used it. */
    static final String USED = ".used-by-";

    static final String TAG = "bobbin";

    private static final int DIGITS_IN_TAG = 12;
    private static final Duration MARKED_EVERY = Duration.ofDays(1);
    private static final FsPermission OWNER_ONLY = new FsPermission("700");

    /** Writes a file's content. */
    @FunctionalInterface
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final FileSystem system;
    private final Path cache;
    private final Future<Path> own;
    private final Path allApplications;
    private final String cluster;
    private final Duration markedEvery;
    private final List<String> cachedNames = new CopyOnWriteArrayList<>();
    private volatile boolean kept;
    private volatile boolean used;
    private volatile boolean closed;

    /** The application's name is needed only once something has to be uploaded. */
    Staging(Configuration site, Settings settings, CompletableFuture<String> application) throws IOException {
        var user = UserGroupInformation.getCurrentUser().getShortUserName();
        var given = settings.find(YarnKeys.STAGING_DIRECTORY).map(directory -> new Path(directory, user));
        // Not the shared instance, which the program may close, and not closed by Hadoop while the JVM exits.
        var configuration = new Configuration(site);
        configuration.setBoolean("fs.automatic.close", false);
        configuration.set(FsPermission.UMASK_LABEL, "022");
        system = FileSystem.newInstance(
                given.map(Path::toUri).orElseGet(() -> FileSystem.getDefaultUri(configuration)), configuration);
        var root = new Path(system.makeQualified(given.orElseGet(system::getHomeDirectory)), ".bobbin");
        cache = new Path(root, "cache");
        kept = settings.get(YarnKeys.PRESERVE_STAGING);
        allApplications = new Path(root, "staging");
        // What is to be preserved lies where no sweep looks.
        own = application.thenApply(
                name -> new Path(root, (settings.get(YarnKeys.PRESERVE_STAGING) ? "preserved/" : "staging/") + name));
        cluster = Long.toHexString(
                Contents.hash(site.get(YarnConfiguration.RM_CLUSTER_ID, site.get(YarnConfiguration.RM_ADDRESS))));
        markedEvery = Collections.min(
                List.of(MARKED_EVERY, settings.get(YarnKeys.CACHE_LIFE).dividedBy(2)));
    }

    /** Writes and deletes a file where applications are staged, and returns that place. */
    public static String probe(Configuration site, Settings settings) {
        try {
            var staging = new Staging(
                    site,
                    settings.without(List.of(YarnKeys.PRESERVE_STAGING)),
                    CompletableFuture.completedFuture("probe-" + UUID.randomUUID()));
            try {
                staging.upload("probe", out -> out.write(0));
                return staging.allApplications.getParent().toString();
            } finally {
                staging.close();
            }
        } catch (IOException e) {
            throw new BobbinException(explain(e), e);
        }
    }

    static String explain(IOException failure) {
        var reason = YarnSetup.reasonOf(failure);
        return Login.explain(reason)
                .orElse("Cannot stage the application's files: %s. To stage elsewhere, set %s."
                        .formatted(reason, YarnKeys.STAGING_DIRECTORY.key()));
    }

    /** Marks the application as Bobbin's, and names the cached files that it needs. */
    String tag() {
        return cachedNames.stream().map(Staging::digitsOf).collect(joining(":", TAG + ":", ""));
    }

    static boolean tagNames(String tag, String cachedName) {
        return tag.startsWith(TAG + ":") && tag.contains(digitsOf(cachedName));
    }

    FileSystem system() {
        return system;
    }

    Path cache() {
        return cache;
    }

    Path allApplications() {
        return allApplications;
    }

    Path markOf(Path cached) {
        return cached.suffix(USED + cluster);
    }

    void keep() {
        kept = true;
    }

    private static String digitsOf(String cachedName) {
        var digits = cachedName.substring(cachedName.indexOf('-') + 1);
        return digits.substring(0, Math.min(digits.length(), DIGITS_IN_TAG));
    }

    /** Before the file is relied on, so that no sweep takes it between now and the submission. */
    private void markAsUsed(FileStatus cached) throws IOException {
        var mark = markOf(cached.getPath());
        long stale = System.currentTimeMillis() - markedEvery.toMillis();
        if (cached.getModificationTime() < stale
                && (!system.exists(mark) || system.getFileStatus(mark).getModificationTime() < stale)) {
            try {
                system.create(mark, true).close();
            } catch (IOException _) {
                // Another submission is marking it at this moment.
            }
        }
    }

    /** Returns the cached file, uploading it first if it is not there. It appears by a rename and never changes. */
    ContainerImage.Resource cached(String link, String fileName, Content content) throws IOException {
        var published = new Path(cache, fileName);
        cachedNames.add(fileName);
        try {
            var found = system.getFileStatus(published);
            if (othersCouldHaveWritten(found)) {
                Console.say(
                        published
                                + " is not used, since another user could have written it. Delete it, to save an upload each time.");
                return forThisApplication(link, fileName, content);
            }
            markAsUsed(found);
            return resource(link, found, true, true);
        } catch (FileNotFoundException _) {
            var draft = upload(fileName, content);
            system.mkdirs(cache, OWNER_ONLY);
            // The rename fails if another submission got there first, with the same content.
            if (system.exists(published) || !system.rename(draft, published)) {
                system.delete(draft, false);
            }
            return resource(link, system.getFileStatus(published), true, true);
        }
    }

    ContainerImage.Resource forThisApplication(String link, String fileName, Content content) throws IOException {
        return resource(link, system.getFileStatus(upload(fileName, content)), true, false);
    }

    /** The directory that has to be deleted in the end, or empty if there is none. */
    String uriToDelete() throws IOException {
        return used && !kept ? Threads.resultOf(own).toUri().toString() : "";
    }

    synchronized void delete() {
        try {
            if (used && !kept) {
                system.delete(Threads.resultOf(own), true);
                used = false;
            }
        } catch (IOException e) {
            Console.say("Could not delete the staged files: " + YarnSetup.reasonOf(e));
        }
    }

    /** Stops an upload first, or that could leave a file behind. */
    void close() {
        closed = true;
        cleanUp();
    }

    private void requireOpen() throws InterruptedIOException {
        if (closed) {
            throw new InterruptedIOException();
        }
    }

    private synchronized void cleanUp() {
        if (system instanceof org.apache.hadoop.hdfs.DistributedFileSystem hdfs) {
            // An interrupted upload would otherwise be completed, with a complaint that its file is gone.
            hdfs.getClient().closeAllFilesBeingWritten(true);
        }
        delete();
        Connection.closeQuietly(system);
    }

    static ContainerImage.Resource resource(String link, FileStatus file, boolean isArchive, boolean lasting) {
        return new ContainerImage.Resource(
                link, file.getPath().toUri().toString(), file.getLen(), file.getModificationTime(), isArchive, lasting);
    }

    /** Object stores make up their owners and permissions. */
    private boolean othersCouldHaveWritten(FileStatus file) throws IOException {
        var permission = file.getPermission();
        return system.hasPathCapability(file.getPath(), org.apache.hadoop.fs.CommonPathCapabilities.FS_PERMISSIONS)
                && (!file.getOwner()
                                .equals(
                                        system.getScheme().equals("file")
                                                ? System.getProperty("user.name")
                                                : HadoopSetup.user())
                        || permission
                                .getGroupAction()
                                .or(permission.getOtherAction())
                                .implies(org.apache.hadoop.fs.permission.FsAction.WRITE));
    }

    private synchronized Path upload(String fileName, Content content) throws IOException {
        requireOpen();
        var directory = Threads.resultOf(own);
        used = true;
        system.mkdirs(directory, OWNER_ONLY);
        var file = new Path(directory, fileName);
        try (var out = system.create(file, false)) {
            // Each small write to HDFS is checksummed on its own.
            var buffered = new BufferedOutputStream(out, 1 << 16) {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
                    requireOpen();
                    super.write(bytes, offset, length);
                }
            };
            content.writeTo(buffered);
            buffered.flush();
        }
        return file;
    }
}
