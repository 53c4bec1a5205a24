package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Files for tests to ship. */
final class Samples {
    private Samples() {}

    static Path text(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** A zip or a jar with one entry, whose first line is followed by so many bytes that do not compress. */
    static Path zip(Path file, String entry, String line, int padding) throws IOException {
        Files.createDirectories(file.getParent());
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            var noise = new byte[padding];
            new SplittableRandom(1).nextBytes(noise);
            zip.putNextEntry(new ZipEntry(entry));
            zip.write((line + "\n").getBytes(UTF_8));
            zip.write(noise);
        }
        return file;
    }

    static Path tar(Path file, Path directory) throws IOException {
        assertThat(new ProcessBuilder("tar", "czf", file.toString(), "-C", directory.toString(), ".")
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
        return file;
    }
}
