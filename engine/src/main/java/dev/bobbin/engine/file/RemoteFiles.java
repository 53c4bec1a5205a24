package dev.bobbin.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.common.Console;
import dev.bobbin.common.settings.Settings;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/** What shipping a program's files needs of Hadoop. */
public final class RemoteFiles {
    public static final List<String> ARCHIVE_ENDINGS = List.of(".tar.gz", ".tgz", ".tar", ".zip", ".jar");

    private static final int TAKEOVER_SECONDS = 75;

    /** One file on a Hadoop file system. */
    public record Found(String uri, String name, long bytes, boolean isDirectory) {}

    private final Configuration configuration;

    public RemoteFiles(Settings settings) {
        configuration = HadoopSetup.configuration(settings, RemoteFiles.class.getClassLoader());
    }

    /** The pattern's percent escapes, if it has any, are tried both ways. */
    public List<Found> find(String pattern) throws IOException {
        var found = glob(new Path(pattern));
        return found.isEmpty() && pattern.contains("%")
                ? glob(new Path(URLDecoder.decode(pattern.replace("+", "%2B"), UTF_8)))
                : found;
    }

    public void download(Found file, java.nio.file.Path target) throws IOException {
        var path = new Path(URI.create(file.uri()));
        try (var in = path.getFileSystem(configuration).open(path)) {
            Files.copy(in, target);
        }
    }

    public InputStream open(String location) throws IOException {
        var path = new Path(location);
        return path.getFileSystem(configuration).open(path);
    }

    /** Opens a file at its end, unless another process is writing it. What is flushed survives a kill. */
    public OutputStream append(String location) throws IOException {
        var path = new Path(location);
        var system = path.getFileSystem(configuration);
        var file = system.exists(path) ? takeOver(system, path) : system.create(path, false);
        return new BufferedOutputStream(file) {
            @Override
            public synchronized void flush() throws IOException {
                super.flush();
                file.hflush();
            }
        };
    }

    /** Unpacks as a NodeManager would, by the ending of the file's name. No entry can land outside the directory. */
    public static void unpack(java.nio.file.Path archive, java.nio.file.Path directory) throws IOException {
        var name = archive.getFileName().toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(".zip") || name.endsWith(".jar")) {
            // Hadoop takes a file that is no zip for an empty one.
            new ZipFile(archive.toFile()).close();
            FileUtil.unZip(archive.toFile(), directory.toFile());
        } else {
            FileUtil.unTar(archive.toFile(), directory.toFile());
        }
        try (var files = Files.walk(directory)) {
            files.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
                    .forEach(file -> file.toFile().setExecutable(true));
        }
    }

    /** HDFS tells a killed writer from a live one only after a minute. */
    private static org.apache.hadoop.fs.FSDataOutputStream takeOver(org.apache.hadoop.fs.FileSystem system, Path path)
            throws IOException {
        for (int seconds = 0; ; seconds++) {
            try {
                return system.append(path);
            } catch (org.apache.hadoop.ipc.RemoteException e) {
                if (!e.getClassName().matches(".*(AlreadyBeingCreated|RecoveryInProgress)Exception")) {
                    throw e;
                }
                if (seconds == TAKEOVER_SECONDS) {
                    throw new IOException("Another process is still writing " + path + ". Wait for it, or kill it.", e);
                }
                if (seconds == 0) {
                    Console.say(path + " was not closed. Waiting up to a minute, to be sure that its writer is gone.");
                }
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        }
    }

    private List<Found> glob(Path pattern) throws IOException {
        return Stream.of(
                        requireNonNullElse(pattern.getFileSystem(configuration).globStatus(pattern), new FileStatus[0]))
                .map(file -> new Found(
                        file.getPath().toUri().toString(), file.getPath().getName(), file.getLen(), file.isDirectory()))
                .toList();
    }
}
