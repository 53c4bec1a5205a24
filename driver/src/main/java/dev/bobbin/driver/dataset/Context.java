package dev.bobbin.driver.dataset;

import dev.bobbin.Bobbin;
import dev.bobbin.Partitioner;
import dev.bobbin.Rdd;
import dev.bobbin.driver.plan.Checkpoints;
import dev.bobbin.driver.plan.JobRunner;
import dev.bobbin.driver.plan.Node;
import dev.bobbin.driver.plan.Planner;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.plan.Step;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What all datasets of one driver share.
 *
 * @param overwritten the directories that saves have replaced, in order
 */
public record Context(
        Bobbin bobbin,
        Environment environment,
        Planner planner,
        JobRunner jobs,
        Checkpoints checkpoints,
        Supplier<Map<String, String>> hadoopOverrides,
        List<String> overwritten) {
    Codecs codecs() {
        return environment.codecs();
    }

    Node node(Node.Recipe recipe, Supplier<Integer> partitions, @Nullable Partitioner partitioner) {
        return planner.node(jobs.site(), recipe, partitions, partitioner);
    }

    Node then(Node input, Step<?, ?> step, boolean keepsPartitioner) {
        return node(
                Node.Recipe.aligned(step, List.of(input)),
                input.partitions,
                keepsPartitioner ? input.partitioner : null);
    }

    Node nodeOf(Rdd<?> dataset) {
        if (dataset instanceof Actions<?> ours && ours.context.bobbin().equals(bobbin)) {
            return ours.node;
        }
        throw new IllegalArgumentException("Datasets of two different Bobbins cannot be combined");
    }

    static void requirePositive(int partitions) {
        if (partitions < 1) {
            throw new IllegalArgumentException("The number of partitions must be at least 1, but is " + partitions);
        }
    }
}
