package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.QueueState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** Checks a queue before anything is uploaded. */
public final class Queues {
    private static final int LISTED = 12;

    private Queues() {}

    /** Returns the queue, or nothing if YARN may yet create it or choose another. */
    public static Optional<QueueInfo> require(ResourceManager resourceManager, Settings settings) {
        if (!settings.get(YarnKeys.CHECK_QUEUE)) {
            return Optional.empty();
        }
        var name = settings.get(YarnKeys.QUEUE);
        var queue = resourceManager.<@Nullable QueueInfo>call(yarn -> yarn.getQueueInfo(name));
        if (queue != null
                && queue.getQueueState() == QueueState.RUNNING
                && (name.equals("default") || !hasChildren(resourceManager, name))) {
            return Optional.of(queue);
        }
        if (placesApplicationsItself(resourceManager.configuration())) {
            return Optional.empty();
        }
        var usable = resourceManager.call(yarn -> yarn.getAllQueues()).stream()
                .filter(other -> other.getChildQueues().isEmpty() && other.getQueueState() == QueueState.RUNNING)
                .map(other -> requireNonNullElse(other.getQueuePath(), other.getQueueName()))
                .sorted()
                .limit(LISTED)
                .toList();
        throw new BobbinException("The queue %s %s. Give --queue one such as: %s.%s"
                .formatted(
                        name,
                        queue == null
                                ? "does not exist"
                                : queue.getQueueState() == QueueState.RUNNING
                                        ? "only holds other queues"
                                        : "is stopped",
                        String.join(", ", usable),
                        queue == null
                                ? " If YARN creates it on demand, set " + YarnKeys.CHECK_QUEUE.key() + "=false."
                                : ""));
    }

    private static boolean hasChildren(ResourceManager resourceManager, String name) {
        return !resourceManager.call(yarn -> yarn.getChildQueueInfos(name)).isEmpty();
    }

    private static boolean placesApplicationsItself(Configuration site) {
        var all = new Configuration(site);
        all.addResource(YarnConfiguration.CS_CONFIGURATION_FILE);
        return !all.get(YarnConfiguration.RM_SCHEDULER, "").contains("Capacity")
                || all
                        .getValByRegex(
                                "yarn\\.scheduler\\.capacity\\..*(auto-create-child-queue\\.enabled|auto-queue-creation-v2\\.enabled|queue-mappings|mapping-rule-json.*)")
                        .values()
                        .stream()
                        .anyMatch(value -> !value.isBlank() && !value.strip().equals("false"));
    }
}
