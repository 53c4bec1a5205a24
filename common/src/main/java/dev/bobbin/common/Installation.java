package dev.bobbin.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Bobbin's files on this machine, or in this container: {@code bin/}, {@code lib/} and the start-up caches. */
public record Installation(Path home) {
    // Set by the launch scripts. A class from a start-up cache cannot tell where its jar is now.
    private static final String HOME_PROPERTY = "bobbin.home";
    private static final String CACHE_PROPERTY = "bobbin.cache";
    private static final String KERBEROS_PROPERTY = "java.security.krb5.conf";

    /** Finds the installation that started this JVM, if one did. */
    public static Optional<Installation> find() {
        return Optional.ofNullable(System.getProperty(HOME_PROPERTY)).map(home -> new Installation(Path.of(home)));
    }

    public static Installation require(String purpose) {
        return find().orElseThrow(() ->
                new BobbinException(purpose + " needs Bobbin's installation. Start the program with `bobbin submit`."));
    }

    /** The directory, particular to this installation and user, for what can be made again. */
    public static Optional<Path> cacheDirectory() {
        return Optional.ofNullable(System.getProperty(CACHE_PROPERTY)).map(Path::of);
    }

    /** The directory that holds those of all installations. {@code bin/bobbin} works out the same. */
    public static Path allCaches() {
        Function<String, Optional<Path>> variable = name -> Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
        return variable.apply("BOBBIN_CACHE_DIR")
                .orElseGet(() -> variable.apply("XDG_CACHE_HOME")
                        .orElseGet(() -> variable.apply("HOME")
                                .orElse(Path.of(System.getProperty("user.home")))
                                .resolve(".cache"))
                        .resolve("bobbin"));
    }

    /** Makes this the installation of a JVM that no launch script has started. */
    public Installation adopt() {
        System.setProperty(HOME_PROPERTY, home.toString());
        System.setProperty(
                CACHE_PROPERTY,
                allCaches()
                        .resolve(home.toString().replaceAll("[^A-Za-z0-9.]", "_"))
                        .toString());
        return this;
    }

    public static String version() {
        try (var in = requireNonNull(Installation.class.getResourceAsStream("version.txt"))) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether {@code bin/launch} started this JVM, whose working directory is then its own. */
    public static boolean isInContainer() {
        return containerLogs().isPresent();
    }

    public static Optional<Path> containerLogs() {
        return Optional.ofNullable(System.getProperty("bobbin.logs")).map(Path::of);
    }

    public Path lib() {
        return home.resolve("lib");
    }

    /** The jar whose manifest names all the others. */
    public Path rootJar() {
        return lib().resolve("bobbin.jar");
    }

    /** The options that make a JVM one of this installation's. */
    public List<String> options() {
        return List.of("@" + jvmOptions(), "-D" + HOME_PROPERTY + "=" + home);
    }

    /** A launcher argument file with the options of every Bobbin JVM. */
    public Path jvmOptions() {
        return lib().resolve("jvm.options");
    }

    public List<Path> jars() throws IOException {
        try (var files = Files.list(lib())) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }

    public Path apiJar() throws IOException {
        return jars().stream()
                .filter(jar -> jar.getFileName().toString().startsWith("bobbin-api"))
                .findFirst()
                .orElseThrow();
    }

    /** Identifies this build of Bobbin on this build of Java. The caches are valid for one such pair. */
    public String stamp() throws IOException {
        return String.join(
                " ",
                System.getProperty("java.home"),
                System.getProperty("java.vm.version"),
                Files.getLastModifiedTime(rootJar()).toString());
    }

    /** Where the stamp of the last training is kept. */
    public static Path stampFile(Path cacheDirectory) {
        return cacheDirectory.resolve("trained-for");
    }

    /** Whether training has been done, or at least tried, for this build and this Java. */
    public boolean isTrained() throws IOException {
        var stamp = cacheDirectory().map(Installation::stampFile).filter(Files::exists);
        return stamp.isPresent() && Files.readString(stamp.get()).equals(stamp());
    }

    public List<Path> trainedCaches() throws IOException {
        return isTrained()
                ? Arrays.stream(StartupCache.values())
                        .map(cache -> cache.in(cacheDirectory().orElseThrow()))
                        .filter(Files::exists)
                        .toList()
                : List.of();
    }

    /** The start of a command for another JVM like this one. The main class and its arguments follow. */
    public static List<String> javaCommand(StartupCache cache, List<String> options) {
        var command = new ArrayList<>(List.of(javaExecutable()));
        find().ifPresent(installation -> command.addAll(installation.options()));
        cacheDirectory().ifPresent(directory -> {
            command.add("-D" + CACHE_PROPERTY + "=" + directory);
            if (Files.exists(cache.in(directory))) {
                command.add("-XX:AOTCache=" + cache.in(directory));
            }
        });
        Optional.ofNullable(System.getProperty(KERBEROS_PROPERTY))
                .ifPresent(file -> command.add("-D" + KERBEROS_PROPERTY + "=" + file));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        return command;
    }

    public static String javaExecutable() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
