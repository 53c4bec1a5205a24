package dev.bobbin.scheduler;

import java.util.List;
import java.util.function.Supplier;

/**
 * A stage as the scheduler sees it. Jobs that share a shuffle name its map stage by the same id.
 *
 * @param parents the map stages whose output it reads
 * @param preferences where each partition's input lies, or nothing if no partition has a preference. It is asked
 *     when the stage is ready to run, since earlier stages may have cached its input by then.
 */
public record StagePlan(
        int id, String name, int partitions, List<Integer> parents, Supplier<List<Preference>> preferences) {}
