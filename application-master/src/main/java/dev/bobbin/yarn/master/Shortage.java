package dev.bobbin.yarn.master;

import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.executor.ExecutorLaunch;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.Resource;
import org.jspecify.annotations.Nullable;

/** Says why executors do not come: whenever there are none at all, and once if there are some. */
final class Shortage {
    private static final long PATIENCE_NANOS = Duration.ofSeconds(4).toNanos();

    private final ExecutorLaunch launch;
    private final Settings settings;
    private long waitingSince;
    private int runningThen = -1;
    private boolean explainedNone;
    private boolean explainedSome;

    Shortage(ExecutorLaunch launch, Settings settings) {
        this.launch = launch;
        this.settings = settings;
    }

    /** Returns a message if there is something new to say. */
    Optional<String> observe(int running, int asked, @Nullable Resource room, int nodes, long now) {
        if (asked == 0 || running != runningThen) {
            waitingSince = now;
            runningThen = asked == 0 ? -1 : running;
            explainedNone = false;
        }
        if (now - waitingSince < PATIENCE_NANOS || (running == 0 ? explainedNone : explainedSome)) {
            return Optional.empty();
        }
        explainedNone |= running == 0;
        explainedSome |= running > 0;
        long needed = launch.heapMiB() + launch.overheadMiB();
        String cause;
        if (nodes == 0) {
            cause = "the cluster has no healthy node";
        } else if (settings.isGiven(YarnKeys.EXECUTOR_LABEL)) {
            cause = "no node with the label %s has %d MiB free for this queue"
                    .formatted(settings.get(YarnKeys.EXECUTOR_LABEL), needed);
        } else if (room != null && room.getMemorySize() < needed) {
            cause = "each needs %d MiB, and the queue has %d MiB left for you".formatted(needed, room.getMemorySize());
        } else {
            cause = "no single node has %d MiB and %d cores free".formatted(needed, launch.cores());
        }
        return Optional.of("%s: %s. %s, lower --executor-memory, or use another --queue."
                .formatted(
                        running == 0
                                ? "YARN has granted no executor"
                                : "YARN has granted only " + running + " of " + (running + asked) + " executors",
                        cause,
                        running == 0 ? "Wait" : "Jobs run on those. For more, wait"));
    }
}
