package dev.bobbin.driver.shipping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/** Finds files of this machine by a path, a {@code file:} address or a glob. */
final class LocalGlobs {
    static final String DIRECTORY =
            "that is a directory. Name its files with a glob, or pack it and give it to --archives";

    private static final Pattern WILD = Pattern.compile("[*?\\[{]");

    private LocalGlobs() {}

    static boolean exists(String location) {
        return Files.exists(pathOf(location));
    }

    static List<Path> find(String location) throws IOException {
        var path = pathOf(location).toAbsolutePath();
        if (Files.isDirectory(path)) {
            throw new IOException(DIRECTORY);
        }
        var files = List.of(path);
        if (!Files.exists(path) && WILD.matcher(location).find()) {
            files = List.of(requireNonNull(path.getRoot()));
            for (var part : path) {
                files = matches(files, part.toString());
            }
            files = files.stream().filter(Files::isRegularFile).toList();
        }
        for (var file : files) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new IOException("there is no readable file at " + file);
            }
        }
        return files;
    }

    private static List<Path> matches(List<Path> directories, String pattern) throws IOException {
        var matches = new ArrayList<Path>();
        for (var directory : directories) {
            if (!WILD.matcher(pattern).find() || Files.exists(directory.resolve(pattern))) {
                matches.add(directory.resolve(pattern));
            } else if (Files.isDirectory(directory)) {
                try (var entries = Files.newDirectoryStream(directory, pattern)) {
                    StreamSupport.stream(entries.spliterator(), false)
                            .filter(entry -> pattern.startsWith(".")
                                    || !entry.getFileName().toString().startsWith("."))
                            .sorted()
                            .forEach(matches::add);
                }
            }
        }
        return matches;
    }

    private static Path pathOf(String location) {
        if (!location.startsWith("file:")) {
            return Path.of(location);
        }
        var path = location.replaceFirst("^file:(//(localhost)?(?=/))?", "");
        return Path.of(
                path.matches("([^%]|%\\p{XDigit}{2})*") && !Files.exists(Path.of(path))
                        ? URLDecoder.decode(path.replace("+", "%2B"), UTF_8)
                        : path);
    }
}
