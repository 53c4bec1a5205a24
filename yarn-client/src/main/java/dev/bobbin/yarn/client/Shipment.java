package dev.bobbin.yarn.client;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Threads;
import dev.bobbin.common.program.ClassPath;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.yarn.master.ContainerImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Gets the runtime, the configuration and the program to where containers can fetch them. */
final class Shipment {
    /** Set in the mini cluster's configuration. Its nodes are this machine, whatever that is. */
    private static final String MINI_CLUSTER_KEY = "bobbin.minicluster";
    /** What containers get, and where they find the program's items. The driver sends executors any others. */
    record Shipped(ContainerImage image, List<Item> placed) {}

    private record Named(Bundle bundle, String name) {}

    private final Settings settings;
    private final Path configurationDirectory;
    private final Future<Named> runtime;

    /** Starts to look over the local files, which needs nothing of Hadoop. */
    Shipment(Settings settings) {
        this.settings = settings;

        configurationDirectory = SiteFiles.directory();
        if (settings.isGiven(YarnKeys.NODE_JAVA_HOME) && settings.isGiven(YarnKeys.JAVA_ARCHIVE)) {
            throw new BobbinException("Both %s and %s name a Java for the nodes. Keep one."
                    .formatted(YarnKeys.NODE_JAVA_HOME.key(), YarnKeys.JAVA_ARCHIVE.key()));
        }
        runtime = Threads.fork("runtime", () -> {
            var found = Installation.find();
            var installation = found.isPresent()
                    ? found.get()
                    : ClassPath.ofThisJvm().installation().adopt();
            var bundle = Bundles.runtime(installation, shipsOwnJava());
            return new Named(bundle, bundle.rememberedContentName());
        });
    }

    void requireJavaForTheNodes(Configuration configuration) {
        var system = System.getProperty("os.name");
        if (shipsOwnJava() && !system.equals("Linux") && !configuration.getBoolean(MINI_CLUSTER_KEY, false)) {
            throw new BobbinException(
                    "This machine runs %s, so its Java cannot be shipped to the cluster's Linux nodes. Set %s to a Java 25 on the nodes, or %s to an archive of one for Linux."
                            .formatted(system, YarnKeys.NODE_JAVA_HOME.key(), YarnKeys.JAVA_ARCHIVE.key()));
        }
    }

    Shipped stage(Staging staging, Program program, DeployMode mode, Configuration configuration) throws IOException {
        var archives = new ArrayList<ContainerImage.Resource>();

        var site = Bundles.configuration(configurationDirectory);
        archives.add(
                staging.cached(ContainerImage.CONFIGURATION, "conf-" + site.contentName() + ".tar", site::writeTo));
        var named = Threads.resultOf(runtime);
        archives.add(staging.cached(ContainerImage.RUNTIME, "runtime-" + named.name() + ".tar", out -> {
            Console.say("Uploading the runtime. Later runs will find it on the cluster.");
            named.bundle().writeTo(out);
        }));
        var javaHome =
                settings.find(YarnKeys.NODE_JAVA_HOME).orElse(ContainerImage.RUNTIME + "/" + Bundles.SHIPPED_JAVA);
        if (settings.isGiven(YarnKeys.JAVA_ARCHIVE)) {
            archives.add(javaArchive(settings.get(YarnKeys.JAVA_ARCHIVE), staging, configuration));
            javaHome = ContainerImage.JAVA;
        }
        var cargo = new Cargo(staging, configuration);
        if (mode == DeployMode.CLUSTER) {
            cargo.loadWithProgram(program, settings);
        } else {
            cargo.loadForExecutors(program.items());
        }
        archives.addAll(cargo.resources);
        return new Shipped(ContainerImage.of(archives, javaHome, settings), cargo.placed);
    }

    private boolean shipsOwnJava() {
        return !settings.isGiven(YarnKeys.NODE_JAVA_HOME) && !settings.isGiven(YarnKeys.JAVA_ARCHIVE);
    }

    private static ContainerImage.Resource javaArchive(String location, Staging staging, Configuration configuration)
            throws IOException {
        // YARN picks the unpacker by the ending.
        var ending = Stream.of(".tar.gz", ".tgz", ".tar", ".zip")
                .filter(location::endsWith)
                .findFirst()
                .orElseThrow(() -> new BobbinException("%s is %s, but it must end in .tar.gz, .tgz, .tar or .zip."
                        .formatted(YarnKeys.JAVA_ARCHIVE.key(), location)));
        if (location.matches("(?!file:)\\w+:/.*")) {
            var remote = new org.apache.hadoop.fs.Path(location);
            return Staging.resource(
                    ContainerImage.JAVA, remote.getFileSystem(configuration).getFileStatus(remote), true, true);
        }
        var file = LocalFiles.require(location, YarnKeys.JAVA_ARCHIVE.key());
        var name = new Bundle(new TreeMap<>(Map.of("java", file))).rememberedContentName();
        return staging.cached(ContainerImage.JAVA, "java-" + name + ending, out -> Files.copy(file, out));
    }
}
