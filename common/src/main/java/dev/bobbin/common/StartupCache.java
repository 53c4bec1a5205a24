package dev.bobbin.common;

import java.nio.file.Path;
import java.util.Locale;

/** The JVM's ahead-of-time caches. A JVM loads all of its cache at once, so most use the small one. */
public enum StartupCache {
    /** For executors, and for drivers that do not talk to YARN. */
    CORE,
    /** Adds Hadoop's clients and the compiler. */
    FULL;

    public String fileName() {
        return name().toLowerCase(Locale.ROOT) + ".aot";
    }

    public Path in(Path directory) {
        return directory.resolve(fileName());
    }
}
