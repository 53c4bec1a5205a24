package dev.bobbin.common.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A program's items, ready for use in this process: its class path, and each file by name. */
public record Installed(List<Path> classPath, Map<String, Path> files) {
    public static final Installed NOTHING = new Installed(List.of(), Map.of());

    /** Puts the entries of a class path in Java's own syntax before the jars. */
    public Installed behind(List<String> classPaths) throws IOException {
        var all = new ArrayList<Path>();
        for (var entry : String.join(File.pathSeparator, classPaths).split(File.pathSeparator, -1)) {
            var directory = Path.of(entry.replaceFirst("\\*$", ""));
            if (entry.endsWith("*") && Files.isDirectory(directory)) {
                try (var found = Files.list(directory)) {
                    found.filter(file ->
                                    file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                            .sorted()
                            .forEach(all::add);
                }
            } else if (!entry.isEmpty()) {
                all.add(Path.of(entry));
            }
        }
        all.addAll(classPath);
        return new Installed(all, files);
    }
}
