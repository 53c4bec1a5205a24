package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.Demand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * One driver's containers: asked for, or given to an executor. The two add up to the driver's target, unless more
 * executors than that are still running.
 */
final class ContainerLedger {
    /** One container asked for, on a preferred host or, if that is empty, anywhere. */
    record Ask(long number, String host) {}

    record Executor(int id, String host) {}

    /** What must be told to the ResourceManager. */
    record Changes(List<Ask> withdrawn, List<Ask> added) {}

    private final List<Ask> asks = new ArrayList<>();
    private final Map<String, Executor> executorsByContainer = new LinkedHashMap<>();
    private Demand demand = Demand.NONE;
    private Set<String> hostsAskedFor = Set.of();
    private long lastAsk;
    private int lastExecutor;

    /** Its executors are numbered from after the given one. */
    ContainerLedger(int lastExecutor) {
        this.lastExecutor = lastExecutor;
    }

    int running() {
        return executorsByContainer.size();
    }

    int asked() {
        return asks.size();
    }

    Demand demand() {
        return demand;
    }

    void setDemand(Demand demand) {
        this.demand = demand;
    }

    boolean isWaiting() {
        return !asks.isEmpty();
    }

    Changes balance() {
        int wanted = Math.max(0, demand.target() - executorsByContainer.size());
        // Asks that name hosts which no longer matter would only be slower to grant.
        int kept = demand.preferredHosts().keySet().equals(hostsAskedFor) ? Math.min(wanted, asks.size()) : 0;
        hostsAskedFor = Set.copyOf(demand.preferredHosts().keySet());
        var surplus = asks.subList(kept, asks.size());
        var withdrawn = List.copyOf(surplus);
        surplus.clear();

        var taken = new HashMap<String, Integer>();
        if (asks.size() < wanted) {
            executorsByContainer.values().forEach(executor -> taken.merge(executor.host(), 1, Integer::sum));
            asks.forEach(ask -> taken.merge(ask.host(), 1, Integer::sum));
        }
        while (asks.size() < wanted) {
            var host = neediestHost(taken);
            taken.merge(host, 1, Integer::sum);
            asks.add(new Ask(++lastAsk, host));
        }
        return new Changes(withdrawn, List.copyOf(asks.subList(kept, asks.size())));
    }

    /** Takes the ask that a container on this host answers. With none left, the container is surplus. */
    Optional<Ask> takeAsk(String host) {
        var answered = asks.stream()
                .filter(ask -> ask.host().equals(host))
                .findFirst()
                .or(() -> asks.reversed().stream().findFirst());
        answered.ifPresent(asks::remove);
        return answered;
    }

    Executor assign(String container, String host) {
        var executor = new Executor(++lastExecutor, host);
        executorsByContainer.put(container, executor);
        return executor;
    }

    /** Forgets a container. It is empty if that was done before: YARN may report one end twice. */
    Optional<Executor> remove(String container) {
        return Optional.ofNullable(executorsByContainer.remove(container));
    }

    List<String> containersOf(IntPredicate executors) {
        return executorsByContainer.entrySet().stream()
                .filter(entry -> executors.test(entry.getValue().id()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The host with the most waiting tasks for each executor that it would then have. */
    private String neediestHost(Map<String, Integer> taken) {
        return demand.preferredHosts().entrySet().stream()
                .filter(host -> !demand.excludedHosts().contains(host.getKey())
                        && host.getValue() > taken.getOrDefault(host.getKey(), 0))
                .max(Comparator.comparingDouble(host -> host.getValue() / (1.0 + taken.getOrDefault(host.getKey(), 0))))
                .map(Map.Entry::getKey)
                .orElse("");
    }
}
