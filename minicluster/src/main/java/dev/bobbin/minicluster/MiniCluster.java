package dev.bobbin.minicluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** One DataNode and some NodeManagers, whose containers are real processes. Files in HDFS survive a restart. */
final class MiniCluster implements AutoCloseable {
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "8192"),
            // The default tenth of two nodes would let only one application run at a time.
            Map.entry("yarn.scheduler.capacity.maximum-am-resource-percent", "0.5"),
            Map.entry("yarn.scheduler.capacity.root.queues", "default"),
            Map.entry("yarn.scheduler.capacity.root.default.capacity", "100"),
            // A laptop's disk is often fuller than the 90% at which a node gives up.
            Map.entry("yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "99.9"),
            Map.entry("dfs.replication", "1"),
            // Tells the client that the nodes are this machine, so that its own Java runs there.
            Map.entry("bobbin.minicluster", "true"));

    private static final List<String> YARN_ADDRESSES = List.of(
            YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.RM_SCHEDULER_ADDRESS,
            YarnConfiguration.RM_ADMIN_ADDRESS,
            YarnConfiguration.RM_WEBAPP_ADDRESS);

    private final Path directory;
    private final Map<String, String> settings;
    private final MiniYARNCluster yarn;
    private final Optional<Realm> realm;

    private MiniCluster(Path directory, Map<String, String> settings, MiniYARNCluster yarn, Optional<Realm> realm) {
        this.directory = directory;
        this.settings = settings;
        this.yarn = yarn;
        this.realm = realm;
    }

    static MiniCluster start(Path directory, int nodes, Map<String, String> given) throws Exception {
        var settings = new TreeMap<>(DEFAULTS);
        deleteNodes(directory);
        var realm = "kerberos".equals(given.get("hadoop.security.authentication"))
                ? Optional.of(Realm.start(directory.resolve("yarn/kdc")))
                : Optional.<Realm>empty();
        realm.ifPresent(started -> settings.putAll(started.settings()));
        settings.putAll(given);
        // Where MiniYARNCluster puts its directories.
        System.setProperty("test.build.data", directory.resolve("yarn").toString());
        System.setProperty(
                "java.io.tmpdir",
                Files.createDirectories(directory.resolve("yarn/tmp")).toString());
        var configuration = new YarnConfiguration();
        settings.forEach(configuration::set);

        var storage = directory.resolve("hdfs");
        var hdfs = new MiniDFSCluster.Builder(configuration, storage.toFile())
                .format(!Files.exists(storage))
                .build();
        hdfs.waitActive();
        hdfs.getFileSystem().mkdirs(hdfs.getFileSystem().getHomeDirectory());
        settings.put("fs.defaultFS", hdfs.getURI().toString());

        var yarn = new MiniYARNCluster("nodes", nodes, 1, 1);
        settings.forEach(configuration::set);
        yarn.init(configuration);
        yarn.start();
        if (!yarn.waitForNodeManagersToConnect(60_000)) {
            throw new IOException("The NodeManagers did not reach the ResourceManager");
        }
        return new MiniCluster(directory, settings, yarn, realm);
    }

    /** Makes {@code conf} appear, all at once, which is the sign that the cluster is ready. */
    void publishConfiguration() throws IOException {
        var core = new Configuration(false);
        var site = new Configuration(false);
        settings.forEach((key, value) -> (key.startsWith("yarn.") ? site : core).set(key, value));
        YARN_ADDRESSES.forEach(key -> site.set(key, yarn.getConfig().get(key)));
        var draft = Files.createTempDirectory(directory, "conf");
        write(core, draft.resolve("core-site.xml"));
        write(site, draft.resolve("yarn-site.xml"));
        if (realm.isPresent()) {
            realm.get().publishIn(draft);
        }
        Files.move(draft, directory.resolve("conf"), StandardCopyOption.ATOMIC_MOVE);
    }

    /** HDFS logs each change as it happens, so nothing needs saving. An orderly stop would take several seconds. */
    @Override
    public void close() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        deleteNodes(directory);
        Runtime.getRuntime().halt(0);
    }

    /** Each node has a copy of every runtime, and a new start would not use them. */
    private static void deleteNodes(Path directory) {
        org.apache.hadoop.fs.FileUtil.fullyDelete(directory.resolve("yarn").toFile(), true);
    }

    static void write(Configuration configuration, Path file) throws IOException {
        try (var out = Files.newOutputStream(file)) {
            configuration.writeXml(out);
        }
    }
}
