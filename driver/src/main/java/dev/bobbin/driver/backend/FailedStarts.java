package dev.bobbin.driver.backend;

import dev.bobbin.common.Console;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges executors that end before they have registered: a bad host is shut out, and a bad application is given up. */
final class FailedStarts {
    private static final int FAILURES_TO_EXCLUDE_HOST = 2;

    private final int limit;
    private final Duration exclusion;
    /** For each host, the failures since an executor last started there. */
    private final Map<String, Integer> failuresByHost = new HashMap<>();

    private final Map<String, Long> excludedSince = new HashMap<>();
    private final Set<String> goodHosts = new HashSet<>();
    private int inARow;
    private String lastReported = "";

    FailedStarts(Settings settings) {
        limit = settings.find(Keys.MAX_EXECUTOR_FAILURES).orElse(Math.max(3, 2 * settings.get(Keys.EXECUTORS)));
        exclusion = settings.get(Keys.EXCLUSION_TIMEOUT);
    }

    void started(String host) {
        inARow = 0;
        failuresByHost.remove(host);
        goodHosts.add(host);
    }

    /** Returns the reason to give up, which is never while the application has an executor to work with. */
    Optional<String> failed(ExecutorExit exit, boolean hasExecutors) {
        inARow++;
        if (failuresByHost.merge(exit.host(), 1, Integer::sum) >= FAILURES_TO_EXCLUDE_HOST
                && goodHosts.stream().anyMatch(host -> !host.equals(exit.host()))) {
            goodHosts.remove(exit.host());
            excludedSince.put(exit.host(), System.nanoTime());
        }
        if (hasExecutors && !exit.reason().equals(lastReported)) {
            lastReported = exit.reason();
            Console.say("Executor %d on %s failed to start: %s".formatted(exit.executor(), exit.host(), exit.reason()));
        }
        return hasExecutors || inARow < limit
                ? Optional.empty()
                : Optional.of("%d executors in a row failed to start. The last, on %s: %s"
                        .formatted(inARow, exit.host(), exit.reason()));
    }

    Demand withoutBadHosts(Demand demand) {
        excludedSince.values().removeIf(since -> System.nanoTime() - since > exclusion.toNanos());
        var excluded = Stream.concat(demand.excludedHosts().stream(), excludedSince.keySet().stream())
                .distinct()
                .toList();
        return new Demand(demand.target(), demand.preferredHosts(), excluded);
    }
}
