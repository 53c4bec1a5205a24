package dev.bobbin.common.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Scratch;
import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * The class path of a program that was started by an IDE or by plain {@code java}.
 *
 * @param bobbins the jars that make up Bobbin, by the names that they have in an installation
 * @param others the program's own entries
 */
public record ClassPath(SortedMap<String, Path> bobbins, List<Path> others) {
    private static final String ROOT_JAR = "bobbin.jar";
    /** Within the root jar, the files of an installation that containers need. */
    private static final String KEPT_FILES = "dev/bobbin/installation/";

    private static final List<String> SCRIPTS = List.of("bin/launch", "bin/utf8.sh", "lib/jvm.options");

    public static ClassPath ofThisJvm() throws IOException {
        var entries = new LinkedHashSet<Path>();
        for (var entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                addWithWhatItNames(Path.of(entry).toAbsolutePath().normalize(), entries);
            }
        }
        var root = rootJar();
        var bobbins = new TreeMap<>(Map.of(ROOT_JAR, root));
        // A build tool may have chosen other versions than Bobbin's own, and keeps each jar in a folder of its own.
        var byArtifact = entries.stream()
                .filter(Files::isRegularFile)
                .collect(toMap(
                        entry -> artifactOf(entry.getFileName().toString()), entry -> entry, (first, _) -> first));
        for (var named : namedBy(root)) {
            var name = named.getFileName().toString();
            var found = Files.isRegularFile(named) ? named : byArtifact.get(artifactOf(name));
            if (found != null) {
                bobbins.put(name, found);
            }
        }
        return new ClassPath(
                bobbins,
                entries.stream().filter(entry -> !bobbins.containsValue(entry)).toList());
    }

    /** Finds the installation that the jars belong to or, if they came from a build tool, lays one out in the user's cache. */
    public Installation installation() throws IOException {
        var root = requireNonNull(bobbins.get(ROOT_JAR));
        if (Files.exists(root.resolveSibling("jvm.options"))) {
            return new Installation(root.resolveSibling("..").toRealPath());
        }
        var key = UUID.nameUUIDFromBytes((bobbins + " " + Files.getLastModifiedTime(root)).getBytes(UTF_8));
        var home = Files.createDirectories(Installation.allCaches()).resolve("linked-" + key);
        if (!Files.exists(home)) {
            var draft = Files.createTempDirectory(Installation.allCaches(), "draft");
            layOut(draft, root);
            if (!draft.toFile().renameTo(home.toFile())) {
                // Another program got there first.
                Scratch.delete(draft);
            }
        }
        return new Installation(home);
    }

    private static void addWithWhatItNames(Path entry, Set<Path> entries) throws IOException {
        if (Files.exists(entry)
                && entries.add(entry)
                && entry.toString().endsWith(".jar")
                && Files.isRegularFile(entry)) {
            for (var named : namedBy(entry)) {
                addWithWhatItNames(named, entries);
            }
        }
    }

    /** The class path in a jar's manifest. */
    private static List<Path> namedBy(Path file) throws IOException {
        try (var jar = new JarFile(file.toFile(), false)) {
            return Stream.ofNullable(jar.getManifest())
                    .flatMap(manifest ->
                            Stream.ofNullable(manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH)))
                    .flatMap(names -> Stream.of(names.split(" ")))
                    .filter(name -> !name.isEmpty())
                    .map(file.toUri()::resolve)
                    .filter(address -> "file".equals(address.getScheme()))
                    .map(Path::of)
                    .toList();
        }
    }

    private void layOut(Path home, Path root) throws IOException {
        try (var jar = FileSystems.newFileSystem(root)) {
            for (var script : SCRIPTS) {
                Files.createDirectories(home.resolve(script).getParent());
                Files.setLastModifiedTime(
                        Files.copy(jar.getPath(KEPT_FILES + script), home.resolve(script)),
                        Files.getLastModifiedTime(root));
            }
        }
        for (var jar : bobbins.entrySet()) {
            Files.createSymbolicLink(home.resolve("lib").resolve(jar.getKey()), jar.getValue());
        }
    }

    private static Path rootJar() throws IOException {
        var marker = ClassPath.class.getClassLoader().getResource(KEPT_FILES + SCRIPTS.getFirst());
        if (marker == null
                || !(marker.openConnection() instanceof JarURLConnection jar)
                || jar.getMainAttributes() == null
                || !jar.getMainAttributes().containsKey(Attributes.Name.CLASS_PATH)) {
            throw new BobbinException(
                    "To run on YARN, Bobbin's own jars must be on the class path as they are. Depend on dev.bobbin:bobbin without shading it, or use `bobbin submit`.");
        }
        return Path.of(URI.create(jar.getJarFileURL().toString())).normalize();
    }

    private static String artifactOf(String jarName) {
        return jarName.replaceFirst("-\\d[\\w.]*(-SNAPSHOT|-jre)?(?=(-.*)?\\.jar$)", "");
    }
}
