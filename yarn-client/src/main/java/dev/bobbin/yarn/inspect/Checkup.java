package dev.bobbin.yarn.inspect;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.client.Login;
import dev.bobbin.yarn.client.Queues;
import dev.bobbin.yarn.client.ResourceManager;
import dev.bobbin.yarn.client.SiteFiles;
import dev.bobbin.yarn.client.Staging;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.jspecify.annotations.Nullable;

/** The steps on the way to a cluster, short of running a container. Each says what it found, or throws. */
public final class Checkup implements AutoCloseable {
    private final Settings settings;
    private @Nullable ResourceManager resourceManager;

    public Checkup(Settings settings) {
        this.settings = settings;
    }

    public String configuration() {
        return SiteFiles.directory() + ", with files on "
                + YarnSetup.configuration(settings).get("fs.defaultFS");
    }

    public String credentials() throws IOException {
        resourceManager = ResourceManager.of(settings);
        return Login.describe();
    }

    public String resourceManager() {
        var nodes = requireNonNull(resourceManager).call(yarn -> yarn.getNodeReports(NodeState.RUNNING));
        if (nodes.isEmpty()) {
            throw new BobbinException(
                    "It has no healthy node. Check the NodeManagers, and whether their disks are full.");
        }
        return "%s, with %d nodes and %d MiB"
                .formatted(
                        resourceManager.address(),
                        nodes.size(),
                        nodes.stream()
                                .mapToLong(node -> node.getCapability().getMemorySize())
                                .sum());
    }

    public String staging() {
        return Staging.probe(requireNonNull(resourceManager).configuration(), settings);
    }

    public String queue() {
        return Queues.require(requireNonNull(resourceManager), settings)
                .map(queue -> "%s, at %.0f%% of its capacity"
                        .formatted(queue.getQueueName(), 100 * queue.getCurrentCapacity()))
                .orElse("YARN will choose or create it");
    }

    @Override
    public void close() {
        Optional.ofNullable(resourceManager).ifPresent(ResourceManager::close);
    }
}
