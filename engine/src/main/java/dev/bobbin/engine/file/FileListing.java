package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the files that a list of paths names. */
final class FileListing {
    private FileListing() {}

    static List<FileStatus> of(String paths, Configuration configuration) throws IOException {
        var files = new ArrayList<FileStatus>();
        for (var pattern : separate(paths)) {
            list(pattern, configuration, files);
        }
        return files;
    }

    /** Splits at the commas that are not within a glob's braces. */
    private static List<Path> separate(String paths) {
        return Stream.of(paths.split(",(?![^{}]*})", -1)).map(Path::new).toList();
    }

    private static void list(Path pattern, Configuration configuration, List<FileStatus> files) throws IOException {
        var system = pattern.getFileSystem(configuration);
        var matches = system.globStatus(pattern);
        if (matches == null || matches.length == 0) {
            var hint = pattern.toUri().getScheme() == null && !(system instanceof LocalFileSystem)
                    ? " To read a local file, write file:///path."
                    : "";
            throw new BobbinException("There is no file at " + system.makeQualified(pattern) + "." + hint);
        }
        var spelledOut = namesIn(system.makeQualified(pattern));
        for (var match : matches) {
            // What is asked for by its full name is read even if it is hidden.
            if (namesIn(match.getPath()).stream().allMatch(name -> !isHidden(name) || spelledOut.contains(name))) {
                add(match, system, files);
            }
        }
    }

    private static void add(FileStatus found, FileSystem system, List<FileStatus> files) throws IOException {
        if (!found.isDirectory()) {
            files.add(found);
            return;
        }
        var entries = system.listStatus(found.getPath());
        Arrays.sort(entries);
        for (var entry : entries) {
            if (isHidden(entry.getPath().getName())) {
                continue;
            }
            if (entry.isDirectory() && !entry.getPath().getName().contains("=")) {
                throw new IOException(entry.getPath()
                        + " is a directory within it. Name its files with a glob, such as " + found.getPath() + "/*");
            }
            add(entry, system, files);
        }
    }

    private static List<String> namesIn(Path path) {
        return List.of(path.toUri().getPath().split("[/{},]"));
    }

    private static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".");
    }
}
