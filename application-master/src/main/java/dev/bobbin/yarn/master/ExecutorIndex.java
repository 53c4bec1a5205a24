package dev.bobbin.yarn.master;

import dev.bobbin.common.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/**
 * Which container each executor had, a line for each. YARN forgets finished containers, so this is how their logs are
 * found. It is one of the master's own logs or, for an unmanaged master, a file in the client's cache.
 */
public final class ExecutorIndex {
    public static final String LOG_NAME = "executors";

    /** One executor. */
    public record Entry(int executor, NodeLogs logs) {}

    private ExecutorIndex() {}

    public static Optional<Path> onClient(Object application) {
        return Installation.cacheDirectory()
                .map(cache -> cache.resolveSibling(LOG_NAME).resolve(application.toString()));
    }

    /** A last line that is still being written is left out. */
    public static List<Entry> parse(String text) {
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .map(line -> line.split(" ", -1))
                .map(words -> new Entry(Integer.parseInt(words[0]), new NodeLogs(words[1], words[2])))
                .toList();
    }

    static void append(Path file, int executor, NodeLogs logs) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(
                    file,
                    executor + " " + logs.node() + " " + logs.container() + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException _) {
            // Only `bobbin logs` is the poorer for it.
        }
    }
}
