package dev.bobbin.yarn.client;

import dev.bobbin.common.Installation;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What goes into each of the tars that containers get. */
final class Bundles {
    /** Where the client's Java is within the runtime. */
    static final String SHIPPED_JAVA = "jdk";

    /** Sources, the compiler's data and default class archives: a third of a JDK, and of no use to a container. */
    private static final Pattern NOT_SHIPPED =
            Pattern.compile("src\\.zip|ct\\.sym|classes_.*\\.jsa|.*\\.(debuginfo|diz)");

    private Bundles() {}

    /** Bobbin itself and, if asked, the running Java with the start-up caches that were trained on it. */
    static Bundle runtime(Installation installation, boolean withJava) throws IOException {
        var files = new TreeMap<String, Path>();
        for (var script : List.of("bin/launch", "bin/utf8.sh")) {
            files.put(script, installation.home().resolve(script));
        }
        files.put("lib/jvm.options", installation.jvmOptions());
        installation.jars().forEach(jar -> files.put("lib/" + jar.getFileName(), jar));
        if (withJava) {
            var javaHome = Path.of(System.getProperty("java.home"));
            for (var part : List.of("bin/java", "conf", "lib", "release")) {
                // Distributions link parts of their JDKs to /etc, and leave some links dangling.
                try (var found = Files.walk(javaHome.resolve(part), FileVisitOption.FOLLOW_LINKS)) {
                    found.filter(file -> isReadableFile(file)
                                    && !NOT_SHIPPED
                                            .matcher(file.getFileName().toString())
                                            .matches())
                            .forEach(file -> files.put(SHIPPED_JAVA + "/" + javaHome.relativize(file), file));
                }
            }
            installation.trainedCaches().forEach(cache -> files.put("cache/" + cache.getFileName(), cache));
        }
        return new Bundle(files);
    }

    /** The site's Hadoop settings, without the file that holds the daemons' key store passwords. */
    static Bundle configuration(Path directory) throws IOException {
        var files = new TreeMap<String, Path>();
        try (var found = Files.newDirectoryStream(directory, "{*.xml,krb5.conf}")) {
            for (var file : found) {
                if (isReadableFile(file) && !file.endsWith("ssl-server.xml")) {
                    files.put(file.getFileName().toString(), file);
                }
            }
        }
        return new Bundle(files);
    }

    private static boolean isReadableFile(Path file) {
        return Files.isRegularFile(file) && Files.isReadable(file);
    }
}
