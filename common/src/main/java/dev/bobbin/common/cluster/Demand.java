package dev.bobbin.common.cluster;

import java.util.List;
import java.util.Map;

/**
 * What a driver wants of its supply.
 *
 * @param target how many executors should be asked for, starting or running
 * @param preferredHosts how many waiting tasks have input on each host
 */
public record Demand(int target, Map<String, Integer> preferredHosts, List<String> excludedHosts) {
    public static final Demand NONE = new Demand(0, Map.of(), List.of());
}
