package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.YarnKeys;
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
                overMemory(status, diagnostics, Keys.EXECUTOR_OVERHEAD.key());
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
        if (!exit.find()) {
            return diagnostics;
        }
        int status = Integer.parseInt(exit.group(1));
        if (isOverMemory(status)) {
            return "The ApplicationMaster was lost: "
                    + overMemory(
                            status,
                            diagnostics,
                            Keys.DRIVER_OVERHEAD.key() + " (in client mode, " + YarnKeys.MASTER_OVERHEAD.key() + ")");
        }
        if (status < 0) {
            return "The ApplicationMaster was lost: "
                    + diagnostics
                            .substring(exit.end())
                            .replaceAll("(?s)^.*?Diagnostics: (\\[[^]]*])?|\\s*For more detailed output.*", "");
        }
        return (status == ContainerImage.UNUSABLE_JAVA ? "" : "The ApplicationMaster was lost: ")
                + withStderr(status, diagnostics);
    }

    /** YARN adds no stderr to these. */
    static boolean isOverMemory(int status) {
        return status == ContainerExitStatus.KILLED_EXCEEDED_PMEM || status == ContainerExitStatus.KILLED_EXCEEDED_VMEM;
    }

    static String endOf(String stderr) {
        var lines = stderr.lines().filter(line -> !line.isBlank()).toList();
        return lines.isEmpty()
                ? ""
                : " Its stderr ends:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - STDERR_LINES), lines.size()));
    }

    private static String overMemory(int status, String diagnostics, String overhead) {
        boolean physical = status == ContainerExitStatus.KILLED_EXCEEDED_PMEM;
        var usage = Pattern.compile("[\\d.]+ \\w+ of [\\d.]+ \\w+ " + (physical ? "physical" : "virtual") + " memory")
                .matcher(diagnostics);
        return "YARN killed it for using " + (usage.find() ? usage.group() : "too much memory")
                + (physical
                        ? ". Memory outside the heap, child processes included, must fit in " + overhead
                                + ", so raise that."
                        : ". A JVM reserves far more addresses than it uses, so have yarn.nodemanager.vmem-check-enabled turned off, or raise "
                                + overhead + ".");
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
