package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.executor.ExitCodes;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;

/** Reads YARN's account of why a container ended. */
public final class ContainerExits {
    private static final int STDERR_LINES = 12;

    private ContainerExits() {}

    static ExecutorExit describe(int executor, String host, int status, String diagnostics) {
        var clusterReason = switch (status) {
            case ContainerExitStatus.PREEMPTED -> "YARN preempted it";
            case ContainerExitStatus.ABORTED -> "YARN took it back, as it does when a node is lost";
            case ContainerExitStatus.DISKS_FAILED -> "its node's disks failed";
            case ContainerExitStatus.KILLED_BY_APPMASTER,
                    ContainerExitStatus.KILLED_BY_RESOURCEMANAGER,
                    ContainerExitStatus.KILLED_AFTER_APP_COMPLETION,
                    ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER -> "YARN stopped it";
            default -> null;
        };
        if (clusterReason != null) {
            return new ExecutorExit(executor, host, false, clusterReason);
        }
        var reason = switch (status) {
            case ContainerExitStatus.KILLED_EXCEEDED_PMEM, ContainerExitStatus.KILLED_EXCEEDED_VMEM ->
                "YARN killed it for using too much memory; raise " + Keys.EXECUTOR_OVERHEAD.key() + ". "
                        + diagnostics.lines().findFirst().orElse("");
            case ContainerExitStatus.INVALID ->
                "YARN could not start it: "
                        + diagnostics.strip().lines().findFirst().orElse("");
            default -> withStderr(status, diagnostics);
        };
        return new ExecutorExit(executor, host, true, reason);
    }

    /** Shortens YARN's account of a master that died to what the master had to say. Others are left as they are. */
    public static String ofMaster(String diagnostics) {
        var exit = Pattern.compile("AM Container for \\S+ exited with\\s+exitCode: (-?\\d+)")
                .matcher(diagnostics);
        if (!exit.find() || exit.group(1).startsWith("-")) {
            return diagnostics;
        }
        int status = Integer.parseInt(exit.group(1));
        return (status == ContainerImage.UNUSABLE_JAVA ? "" : "The ApplicationMaster was lost: ")
                + withStderr(status, diagnostics);
    }

    private static String withStderr(int status, String diagnostics) {
        if (status == ContainerImage.UNUSABLE_JAVA) {
            // What bin/launch had to say, without the shell's own complaint before it.
            return stderrIn(diagnostics)
                    .map(tail -> tail.substring(tail.lastIndexOf('\n') + 1))
                    .orElse(diagnostics);
        }
        return ExitCodes.explain(status)
                + stderrIn(diagnostics)
                        .map(tail -> ". Its stderr ends:\n" + tail)
                        .orElse("");
    }

    /** The end of a dead container's stderr, which the NodeManager adds to the diagnostics, often twice. */
    private static Optional<String> stderrIn(String diagnostics) {
        var lines = diagnostics
                .lines()
                .dropWhile(line -> !line.endsWith("bytes of stderr :"))
                .skip(1)
                .takeWhile(line -> !line.matches("\\[[-\\d :.]+].*|For more detailed output.*"))
                .filter(line -> !line.isBlank())
                .map(line -> line.replaceFirst("^bobbin: ", ""))
                .toList();
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(String.join("\n", lines.subList(Math.max(0, lines.size() - STDERR_LINES), lines.size())));
    }
}
