package dev.bobbin.yarn.client;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.master.ContainerImage;
import dev.bobbin.yarn.master.HostedProgram;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Gets a program's items to the containers. Each resource costs YARN a round of its own, so most share one tar. */
final class Cargo {
    /** Up to this size in all, the driver hands items to executors itself, which is quicker than HDFS. */
    private static final long LARGEST_SENT_DIRECTLY = 4 << 20;

    /** YARN unpacks a larger archive once for each node. A smaller one is unpacked in each container. */
    private static final long LARGEST_PACKED_ARCHIVE = 4 << 20;

    private final Staging staging;
    private final Configuration configuration;
    private final SortedMap<String, java.nio.file.Path> packed = new TreeMap<>();

    final List<ContainerImage.Resource> resources = new ArrayList<>();

    /** At their paths within a container. */
    final List<Item> placed = new ArrayList<>();

    Cargo(Staging staging, Configuration configuration) {
        this.staging = staging;
        this.configuration = configuration;
    }

    void loadForExecutors(List<Item> items) throws IOException {
        long bytes = 0;
        for (var item : items) {
            bytes += item.source().isEmpty() ? Files.size(pathOf(item)) : 0;
        }
        for (var item : items) {
            if (bytes > LARGEST_SENT_DIRECTLY || !item.source().isEmpty()) {
                place(item);
            }
        }
        upload();
    }

    void loadWithProgram(Program program, Settings settings) throws IOException {
        for (var item : program.items()) {
            place(item);
        }
        var staged = new HostedProgram.Staged(
                new Program(program.mainClass(), placed, program.arguments()), settings.asMap());
        try (var scratch = Scratch.inTemporaryDirectory()) {
            packed.put(
                    HostedProgram.Staged.FILE_NAME,
                    Files.writeString(scratch.newFile("program"), HostedProgram.Staged.CODEC.toText(staged)));
            upload();
        }
    }

    private void place(Item item) throws IOException {
        boolean isArchive = item.kind() == Item.Kind.ARCHIVE;
        var link = "__item" + placed.size();
        if (item.isEverywhere()) {
            placed.add(item);
        } else if (!item.source().isEmpty()) {
            var remote = new Path(URI.create(item.source()));
            resources.add(
                    Staging.resource(link, remote.getFileSystem(configuration).getFileStatus(remote), isArchive, true));
            placed.add(item.at(link));
        } else if (isArchive && Files.size(pathOf(item)) > LARGEST_PACKED_ARCHIVE) {
            resources.add(staging.forThisApplication(link, safeNameOf(item), out -> Files.copy(pathOf(item), out)));
            placed.add(item.at(link));
        } else {
            var name = safeNameOf(item);
            packed.put(name, pathOf(item));
            placed.add(item.at(ContainerImage.PROGRAM + "/" + name));
        }
    }

    /** Distinct, safe in any locale, and with the ending that says how to unpack it. */
    private String safeNameOf(Item item) {
        var name = pathOf(item).getFileName().toString().replaceAll("[^\\w.-]", "_");
        return placed.size() + "-" + name.substring(Math.max(0, name.length() - 80));
    }

    private void upload() throws IOException {
        if (!packed.isEmpty()) {
            resources.add(
                    staging.forThisApplication(ContainerImage.PROGRAM, "program.tar", new Bundle(packed)::writeTo));
        }
    }

    private static java.nio.file.Path pathOf(Item item) {
        return java.nio.file.Path.of(item.path());
    }
}
