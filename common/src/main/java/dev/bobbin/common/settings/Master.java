package dev.bobbin.common.settings;

import dev.bobbin.BobbinException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The master URL together with the deploy mode. Only possible pairs can be made. */
public sealed interface Master {
    /** Threads of this JVM. The URL may say how often a task is tried. */
    record Local(int threads, OptionalInt attempts) implements Master {}

    /** Executor processes on this machine. */
    record LocalCluster(int executors, int cores, int memoryMiB) implements Master {}

    record Yarn(DeployMode mode) implements Master {}

    default boolean isClusterMode() {
        return this instanceof Yarn(var mode) && mode == DeployMode.CLUSTER;
    }

    /** Reads the settings, and throws if the URL is unknown or does not go with the deploy mode. */
    static Master of(Settings settings) {
        var url = settings.get(Keys.MASTER).strip();
        var mode = settings.find(Keys.DEPLOY_MODE);
        return switch (url) {
            case "yarn" -> new Yarn(mode.orElse(DeployMode.CLIENT));
            case "yarn-client" -> yarn(url, DeployMode.CLIENT, mode);
            case "yarn-cluster", "yarn-standalone" -> yarn(url, DeployMode.CLUSTER, mode);
            default -> {
                var master = onThisMachine(url);
                if (mode.equals(Optional.of(DeployMode.CLUSTER))) {
                    throw new BobbinException(
                            ("Deploy mode cluster sends the driver to a cluster, but master %s runs on "
                                            + "this machine. Use --master yarn, or leave out --deploy-mode.")
                                    .formatted(url));
                }
                yield master;
            }
        };
    }

    private static Master yarn(String url, DeployMode implied, Optional<DeployMode> given) {
        if (given.orElse(implied) != implied) {
            throw new BobbinException(
                    "Master %s means deploy mode %s, but deploy mode %s was given. Use --master yarn with the mode you want."
                            .formatted(url, implied, given.orElseThrow()));
        }
        return new Yarn(implied);
    }

    private static Master onThisMachine(String url) {
        var count = "\\s*([1-9]\\d{0,6})\\s*";
        var local = Pattern.compile("local(\\[(?:\\s*\\*\\s*|" + count + ")(?:," + count + ")?])?")
                .matcher(url);
        if (local.matches()) {
            int unnumbered = local.group(1) == null ? 1 : Runtime.getRuntime().availableProcessors();
            return new Local(
                    local.group(2) == null ? unnumbered : Integer.parseInt(local.group(2)),
                    local.group(3) == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(local.group(3))));
        }
        var cluster = Pattern.compile("local-cluster\\[" + String.join(",", count, count, count) + "]")
                .matcher(url);
        if (cluster.matches()) {
            return new LocalCluster(
                    Integer.parseInt(cluster.group(1)),
                    Integer.parseInt(cluster.group(2)),
                    Integer.parseInt(cluster.group(3)));
        }
        throw new BobbinException(
                ("Master '%s' is not one that Bobbin knows. Use yarn, local, local[threads], local[*], "
                                + "local[threads,attempts] or local-cluster[executors,cores,memoryMiB], with numbers from 1.")
                        .formatted(url));
    }
}
