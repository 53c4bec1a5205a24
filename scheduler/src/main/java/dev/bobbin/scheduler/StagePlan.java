package dev.bobbin.scheduler;

import java.util.List;

/**
 * A stage as the scheduler sees it. Jobs that share a shuffle name its map stage by the same id.
 *
 * @param parents the map stages whose output it reads
 * @param preferences where each partition's input lies, or nothing if no partition has a preference
 */
public record StagePlan(int id, String name, int partitions, List<Integer> parents, List<Preference> preferences) {}
