package dev.bobbin.common.program;

import dev.bobbin.BobbinException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that the user names. */
public final class LocalFiles {
    private LocalFiles() {}

    /** Returns the absolute path of a readable file, given as a path or a {@code file:} URI. */
    public static Path require(String location, String givenBy) {
        if (location.matches("(?!file:)[a-z][a-z0-9]+:/.*")) {
            throw new BobbinException("%s names %s, but only local files can be given. Copy it to this machine."
                    .formatted(givenBy, location));
        }
        try {
            var file = location.startsWith("file:")
                    ? Path.of(URI.create(location.replace(" ", "%20")))
                    : Path.of(location);
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new BobbinException("%s names %s, but there is no readable file at %s."
                        .formatted(givenBy, location, file.toAbsolutePath()));
            }
            return file.toAbsolutePath();
        } catch (IllegalArgumentException e) {
            throw new BobbinException(
                    "%s names %s, which is not a path: %s".formatted(givenBy, location, e.getMessage()), e);
        }
    }
}
