package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Installed;
import dev.bobbin.common.program.Item;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Makes a program's items ready for use in this process, in the same way wherever that runs. */
public final class Installer {
    private Installer() {}

    /**
     * Unpacks the archives, and links everything but the jars under its name in one directory. In a container they are
     * linked in the working directory too, where programs that come from Spark look for them.
     */
    public static Installed install(List<Item> items, Scratch scratch, boolean inContainer) {
        var jars = new ArrayList<Path>();
        var files = new HashMap<String, Path>();
        Path links = null;
        for (var item : items) {
            var path = Path.of(item.path()).toAbsolutePath();
            try {
                if (inContainer && !Files.exists(path)) {
                    throw new IOException("this node has no " + path);
                }
                if (item.kind() == Item.Kind.JAR) {
                    jars.add(path);
                    files.put(item.name(), path);
                    continue;
                }
                links = links != null ? links : scratch.newDirectory("files");
                var link = place(item, path, links.resolve(item.name()));
                files.put(item.name(), link);
                if (inContainer && !Files.exists(Path.of(item.name()), LinkOption.NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(Path.of(item.name()), link);
                }
            } catch (IOException e) {
                throw new BobbinException(
                        "Cannot use " + item.name() + ": "
                                + String.valueOf(e.getMessage()).strip(),
                        e);
            }
        }
        return new Installed(jars, files);
    }

    private static Path place(Item item, Path path, Path link) throws IOException {
        if (item.kind() == Item.Kind.ARCHIVE && Files.isRegularFile(path)) {
            RemoteFiles.unpack(path, Files.createDirectory(link));
            return link;
        }
        // YARN makes every file executable, and a script for `pipe` should not work only there.
        if (Files.isRegularFile(path) && !Files.isExecutable(path) && startsAsScript(path)) {
            Files.copy(path, link).toFile().setExecutable(true);
            return link;
        }
        return Files.createSymbolicLink(link, path);
    }

    private static boolean startsAsScript(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return in.read() == '#' && in.read() == '!';
        }
    }
}
