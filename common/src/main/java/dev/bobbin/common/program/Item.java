package dev.bobbin.common.program;

import java.nio.file.Path;

/**
 * A jar, file or archive that goes with a program.
 *
 * @param name what the program calls it, and no other item is called
 * @param path where it is for this process, or empty if it has not been fetched
 * @param source empty for a file of this machine, {@link #EVERYWHERE}, or an address from which nodes can fetch it
 */
public record Item(Kind kind, String name, String path, String source) {
    /** Every machine has it at its path. */
    public static final String EVERYWHERE = "local:";

    public enum Kind {
        JAR,
        FILE,
        /** It is unpacked, and its name is that of the directory. */
        ARCHIVE,
        PYTHON_LIBRARY
    }

    public static Item of(Kind kind, Path file) {
        return new Item(kind, file.getFileName().toString(), file.toString(), "");
    }

    public boolean isEverywhere() {
        return source.equals(EVERYWHERE);
    }

    public Item at(String otherPath) {
        return new Item(kind, name, otherPath, source);
    }
}
