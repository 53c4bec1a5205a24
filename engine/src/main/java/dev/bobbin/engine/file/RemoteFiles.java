package dev.bobbin.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Path;

/** What shipping a program's files needs of Hadoop. */
public final class RemoteFiles {
    public static final List<String> ARCHIVE_ENDINGS = List.of(".tar.gz", ".tgz", ".tar", ".zip", ".jar");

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

    /** Opens a file at its end, even if its last writer was killed. What is flushed survives another kill. */
    public OutputStream append(String location) throws IOException {
        var path = new Path(location);
        var system = path.getFileSystem(configuration);
        boolean exists = system.exists(path);
        for (int tries = 0;
                exists && tries < 12 && system instanceof LeaseRecoverable hdfs && !hdfs.recoverLease(path);
                tries++) {
            for (int polls = 0; polls < 50 && !hdfs.isFileClosed(path); polls++) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
        var file = exists ? system.append(path) : system.create(path, false);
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

    private List<Found> glob(Path pattern) throws IOException {
        return Stream.of(
                        requireNonNullElse(pattern.getFileSystem(configuration).globStatus(pattern), new FileStatus[0]))
                .map(file -> new Found(
                        file.getPath().toUri().toString(), file.getPath().getName(), file.getLen(), file.isDirectory()))
                .toList();
    }
}
