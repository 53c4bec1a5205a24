package dev.bobbin.yarn.client;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Threads;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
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
    /** Up to this size, the driver hands the program to executors itself, which is quicker than HDFS. */
    private static final long LARGEST_SENT_DIRECTLY = 4 << 20;

    private record Named(Bundle bundle, String name) {}

    private final Settings settings;
    private final Path configurationDirectory;
    private final Future<Named> runtime;

    /** Starts to look over the local files, which needs nothing of Hadoop. */
    Shipment(Settings settings) {
        this.settings = settings;
        var installation = Installation.require("Running on YARN");
        configurationDirectory = configurationDirectory();
        if (settings.isGiven(Keys.NODE_JAVA_HOME) && settings.isGiven(Keys.JAVA_ARCHIVE)) {
            throw new BobbinException("Both %s and %s name a Java for the nodes. Keep one."
                    .formatted(Keys.NODE_JAVA_HOME.key(), Keys.JAVA_ARCHIVE.key()));
        }
        runtime = Threads.fork("runtime", () -> {
            var bundle = Bundles.runtime(installation, shipsOwnJava());
            return new Named(bundle, bundle.rememberedContentName());
        });
    }

    void requireJavaForTheNodes(Configuration configuration) {
        var system = System.getProperty("os.name");
        if (shipsOwnJava() && !system.equals("Linux") && !configuration.getBoolean(MINI_CLUSTER_KEY, false)) {
            throw new BobbinException(
                    "This machine runs %s, so its Java cannot be shipped to the cluster's Linux nodes. Set %s to a Java 25 on the nodes, or %s to an archive of one for Linux."
                            .formatted(system, Keys.NODE_JAVA_HOME.key(), Keys.JAVA_ARCHIVE.key()));
        }
    }

    ContainerImage stage(Staging staging, List<Path> jars, DeployMode mode, Configuration configuration)
            throws IOException {
        var program = Bundles.program(
                mode == DeployMode.CLUSTER || totalSize(jars) > LARGEST_SENT_DIRECTLY ? jars : List.of());
        var archives = new ArrayList<ContainerImage.Archive>();

        var site = Bundles.configuration(configurationDirectory);
        archives.add(
                staging.cached(ContainerImage.CONFIGURATION, "conf-" + site.contentName() + ".tar", site::writeTo));
        var named = Threads.resultOf(runtime);
        archives.add(staging.cached(ContainerImage.RUNTIME, "runtime-" + named.name() + ".tar", out -> {
            Console.say("Uploading the runtime. Later runs will find it on the cluster.");
            named.bundle().writeTo(out);
        }));
        var javaHome = settings.find(Keys.NODE_JAVA_HOME).orElse(ContainerImage.RUNTIME + "/" + Bundles.SHIPPED_JAVA);
        if (settings.isGiven(Keys.JAVA_ARCHIVE)) {
            archives.add(javaArchive(settings.get(Keys.JAVA_ARCHIVE), staging, configuration));
            javaHome = ContainerImage.JAVA;
        }
        if (!program.files().isEmpty()) {
            archives.add(staging.forThisApplication(ContainerImage.PROGRAM, program::writeTo));
        }
        return new ContainerImage(
                archives,
                javaHome,
                program.files().keySet().stream()
                        .map(name -> ContainerImage.PROGRAM + "/" + name)
                        .toList());
    }

    private boolean shipsOwnJava() {
        return !settings.isGiven(Keys.NODE_JAVA_HOME) && !settings.isGiven(Keys.JAVA_ARCHIVE);
    }

    private static ContainerImage.Archive javaArchive(String location, Staging staging, Configuration configuration)
            throws IOException {
        // YARN picks the unpacker by the ending.
        var ending = Stream.of(".tar.gz", ".tgz", ".tar", ".zip")
                .filter(location::endsWith)
                .findFirst()
                .orElseThrow(() -> new BobbinException("%s is %s, but it must end in .tar.gz, .tgz, .tar or .zip."
                        .formatted(Keys.JAVA_ARCHIVE.key(), location)));
        if (location.matches("(?!file:)\\w+:/.*")) {
            var remote = new org.apache.hadoop.fs.Path(location);
            return Staging.archive(
                    ContainerImage.JAVA, remote.getFileSystem(configuration).getFileStatus(remote), true);
        }
        var file = LocalFiles.require(location, Keys.JAVA_ARCHIVE.key());
        var name = new Bundle(new TreeMap<>(Map.of("java", file))).rememberedContentName();
        return staging.cached(ContainerImage.JAVA, "java-" + name + ending, out -> Files.copy(file, out));
    }

    private static long totalSize(List<Path> files) throws IOException {
        long total = 0;
        for (var file : files) {
            total += Files.size(file);
        }
        return total;
    }

    /** The directory that {@code bin/bobbin} has put on the class path. */
    private static Path configurationDirectory() {
        var directory = Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")
                .map(System::getenv)
                .filter(value -> value != null && !value.isEmpty())
                .map(Path::of)
                .findFirst()
                .orElseThrow(
                        () -> new BobbinException(
                                "Master yarn needs the cluster's configuration, but neither HADOOP_CONF_DIR nor YARN_CONF_DIR is set. "
                                        + "Set one to the directory with yarn-site.xml, or try `bobbin minicluster start DIR`."));
        if (!Files.exists(directory.resolve("yarn-site.xml"))) {
            throw new BobbinException("There is no yarn-site.xml in " + directory
                    + ". Set HADOOP_CONF_DIR to the directory with the cluster's configuration.");
        }
        return directory;
    }
}
