package dev.bobbin.minicluster;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;

/** The mini cluster's process. It is given a directory, a number of nodes and Hadoop settings, and runs until stopped. */
public final class MiniClusterMain {
    private MiniClusterMain() {}

    public static void main(String[] args) throws InterruptedException {
        var settings = new LinkedHashMap<String, String>();
        for (var assignment : List.of(args).subList(2, args.length)) {
            int equals = assignment.indexOf('=');
            settings.put(assignment.substring(0, equals), assignment.substring(equals + 1));
        }
        try {
            var cluster = MiniCluster.start(Path.of(args[0]), Integer.parseInt(args[1]), settings);
            Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
            cluster.publishConfiguration();
        } catch (Exception | LinkageError e) {
            e.printStackTrace(System.err);
            // The command shows the log's last line.
            System.err.println(e.toString().lines().findFirst().orElse(""));
            Runtime.getRuntime().halt(1);
        }
        Thread.currentThread().join();
    }
}
