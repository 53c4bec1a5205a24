package dev.bobbin.yarn.client;

import static java.util.stream.Collectors.toSet;

import dev.bobbin.yarn.master.ExecutorIndex;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Deletes what earlier applications have left, and only what it can show that no live one needs. */
record Sweep(Staging staging, YarnClient yarn, ApplicationId own, Duration cacheLife) {
    /** An application that YARN has not been given yet may still be uploading. */
    private static final Duration LONGEST_UPLOAD = Duration.ofDays(1);

    private static final Set<YarnApplicationState> LIVE = EnumSet.complementOf(EnumSet.copyOf(Follower.OVER));

    void run() {
        try {
            sweepStaging();
            sweepCache();
            sweepIndexes();
        } catch (IOException | YarnException | RuntimeException _) {
            // The next submission tries again.
        }
    }

    private void sweepStaging() throws IOException, YarnException {
        for (var directory : list(staging.allApplications())) {
            if (directory.getPath().getName().matches("application_\\d+_\\d+") && isAbandoned(directory)) {
                system().delete(directory.getPath(), true);
            }
        }
    }

    private boolean isAbandoned(FileStatus directory) throws IOException, YarnException {
        var id = ApplicationId.fromString(directory.getPath().getName());
        try {
            return !id.equals(own) && Follower.isOver(yarn.getApplicationReport(id));
        } catch (ApplicationNotFoundException _) {
            // With another timestamp it may be alive on another cluster that shares this file system.
            return id.getClusterTimestamp() == own.getClusterTimestamp()
                    && isOlder(directory.getModificationTime(), LONGEST_UPLOAD);
        }
    }

    private void sweepCache() throws IOException, YarnException {
        var entries = List.of(list(staging.cache()));
        Set<String> named = null;
        for (var entry : entries) {
            var name = entry.getPath().getName();
            if (name.contains(Staging.USED) || !isOlder(entry.getModificationTime(), cacheLife)) {
                continue;
            }
            var marks = entries.stream()
                    .filter(mark -> mark.getPath().getName().startsWith(name + Staging.USED))
                    .toList();
            // Another cluster's live applications cannot be seen from here, so what that has used is left to it.
            if (!marks.stream()
                    .allMatch(mark -> mark.getPath().equals(staging.markOf(entry.getPath()))
                            && isOlder(mark.getModificationTime(), cacheLife))) {
                continue;
            }
            named = named != null
                    ? named
                    : yarn.getApplications(EnumSet.copyOf(LIVE)).stream()
                            .flatMap(report -> report.getApplicationTags().stream())
                            .collect(toSet());
            if (named.stream().noneMatch(tag -> Staging.tagNames(tag, name))) {
                system().delete(entry.getPath(), false);
                system().delete(staging.markOf(entry.getPath()), false);
            }
        }
    }

    private void sweepIndexes() {
        var directory = ExecutorIndex.onClient(own)
                .map(index -> index.toFile().getParentFile().listFiles());
        directory.stream()
                .flatMap(Arrays::stream)
                .filter(index -> isOlder(index.lastModified(), cacheLife))
                .forEach(File::delete);
    }

    private FileStatus[] list(Path directory) throws IOException {
        return system().exists(directory) ? system().listStatus(directory) : new FileStatus[0];
    }

    private FileSystem system() {
        return staging.system();
    }

    private static boolean isOlder(long millis, Duration age) {
        return System.currentTimeMillis() - millis > age.toMillis();
    }
}
