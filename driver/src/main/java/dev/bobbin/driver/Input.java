package dev.bobbin.driver;

import dev.bobbin.engine.plan.Source;
import dev.bobbin.scheduler.Preference;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The start of a stage, as the driver knows it.
 *
 * @param splits what the source must be told about each partition. It must not refer to the shuffles.
 * @param preferences one for each partition, or none at all
 */
record Input(
        Source<?> source,
        int partitions,
        IntFunction<byte[]> splits,
        List<Preference> preferences,
        List<Shuffle> shuffles) {}
