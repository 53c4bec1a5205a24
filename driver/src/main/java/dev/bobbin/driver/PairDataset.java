package dev.bobbin.driver;

import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.engine.plan.Source;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.function.Condition;
import dev.bobbin.function.Reducer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link PairRdd}. */
final class PairDataset<K extends @Nullable Object, V extends @Nullable Object> extends Dataset<Pair<K, V>>
        implements PairRdd<K, V> {
    private static final byte[] NO_SPLIT = {};

    PairDataset(Driver driver, Lineage lineage) {
        super(driver, lineage);
    }

    @Override
    public PairRdd<K, V> filter(Condition<? super Pair<K, V>> condition) {
        return new PairDataset<>(driver, then("filter", new Step.Filter<Pair<K, V>>(condition)));
    }

    @Override
    public PairRdd<K, V> reduceByKey(Reducer<V> function) {
        return reduceByKey(
                function,
                driver.environment()
                        .settings()
                        .find(Keys.DEFAULT_PARALLELISM)
                        .orElseGet(() -> Math.max(1, getNumPartitions())));
    }

    @Override
    public PairRdd<K, V> reduceByKey(Reducer<V> function, int partitions) {
        Driver.requirePositive(partitions);
        var shuffle = driver.planner()
                .newShuffle(lineage, new Terminal.WriteShuffle<K, V>(partitions, function), CallSite.of("reduceByKey"));
        var input = new Input(
                new Source.Reduced<K, V>(shuffle.stage, function),
                partitions,
                _ -> NO_SPLIT,
                List.of(),
                List.of(shuffle));
        return new PairDataset<>(driver, Lineage.from(() -> input));
    }
}
