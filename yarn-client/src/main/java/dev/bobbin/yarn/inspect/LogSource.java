package dev.bobbin.yarn.inspect;

import dev.bobbin.yarn.client.Follower;
import dev.bobbin.yarn.client.ResourceManager;
import dev.bobbin.yarn.master.LogEnvelope;
import dev.bobbin.yarn.master.NodeLogs;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Gatherers;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.LogAggregationStatus;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.logaggregation.ContainerLogsRequest;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;

/** Reads a container's logs from its node or, once they have moved, from where YARN has aggregated them. */
final class LogSource {
    private static final Duration AGGREGATION_PATIENCE = Duration.ofMinutes(1);
    private static final Set<LogAggregationStatus> UNDER_WAY = EnumSet.of(
            LogAggregationStatus.NOT_START, LogAggregationStatus.RUNNING, LogAggregationStatus.RUNNING_WITH_FAILURE);

    private final ResourceManager resourceManager;
    private final ApplicationId id;
    private final long deadline = System.nanoTime() + AGGREGATION_PATIENCE.toNanos();

    LogSource(ResourceManager resourceManager, ApplicationId id) {
        this.resourceManager = resourceManager;
        this.id = id;
    }

    ApplicationReport report() {
        return resourceManager.call(yarn -> yarn.getApplicationReport(id));
    }

    /** YARN says on which host a master ran, if it got as far as registering, but not on which node. */
    Optional<NodeLogs> findMaster(String container, String host) {
        var nodes = resourceManager.call(yarn -> yarn.getNodeReports());
        var onHost = nodes.stream()
                .filter(node ->
                        List.of(host.split("/", -1)).contains(node.getNodeId().getHost()))
                .toList();
        return (onHost.isEmpty() ? nodes : onHost)
                .stream()
                        .map(NodeReport::getHttpAddress)
                        .map(node -> new NodeLogs(node, container))
                        .gather(Gatherers.mapConcurrent(
                                32, logs -> has(logs) ? Optional.of(logs) : Optional.<NodeLogs>empty()))
                        .flatMap(Optional::stream)
                        .findFirst();
    }

    /** Copies a file from an offset to its end, and returns that. It is empty if the file is nowhere. */
    OptionalLong copy(NodeLogs logs, String file, long from, OutputStream out)
            throws IOException, InterruptedException {
        var counted = new CountingOutputStream(out);
        try {
            if (!logs.node().isEmpty()) {
                return OptionalLong.of(logs.copy(file, from, counted, resourceManager.configuration()));
            }
        } catch (IOException _) {
            // It has moved, or its node is gone.
        }
        return copyAggregated(logs.container(), file, from + counted.getByteCount(), out);
    }

    private boolean has(NodeLogs logs) {
        try {
            var _ = logs.tail("stderr", resourceManager.configuration());
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private OptionalLong copyAggregated(String container, String file, long from, OutputStream out)
            throws IOException, InterruptedException {
        while (true) {
            var report = report();
            if (!Follower.isOver(report) || report.getLogAggregationStatus() == LogAggregationStatus.DISABLED) {
                return OptionalLong.empty();
            }
            var envelope = new LogEnvelope(from, LogEnvelope.WHOLE, out);
            read(container, file, report.getUser(), envelope);
            if (envelope.length() >= 0) {
                return OptionalLong.of(envelope.reached());
            }
            if (!UNDER_WAY.contains(report.getLogAggregationStatus()) || System.nanoTime() > deadline) {
                return OptionalLong.empty();
            }
            Thread.sleep(250);
        }
    }

    private void read(String container, String file, String owner, LogEnvelope envelope) throws IOException {
        var request = new ContainerLogsRequest();
        request.setAppId(id);
        request.setAppOwner(owner);
        request.setContainerId(container);
        request.setLogTypes(Set.of(file));
        request.setBytes(Long.MAX_VALUE);
        request.setAppFinished(true);
        try {
            new LogAggregationFileControllerFactory(resourceManager.configuration())
                    .getFileControllerForRead(id, owner)
                    .readAggregatedLogs(request, envelope);
        } catch (IOException e) {
            // Hadoop has no exception of its own for logs that are not there yet.
            if (envelope.length() >= 0 || e instanceof org.apache.hadoop.security.AccessControlException) {
                throw e;
            }
        }
    }
}
