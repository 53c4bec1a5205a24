package dev.bobbin.driver;

import dev.bobbin.BobbinException;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.engine.file.TextOutput;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.plan.Summary;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.function.Condition;
import dev.bobbin.function.Mapper;
import dev.bobbin.function.Reducer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An {@link Rdd}: a lineage, and the driver that can compute it. */
class Dataset<T extends @Nullable Object> implements Rdd<T> {
    final Driver driver;
    final Lineage lineage;

    Dataset(Driver driver, Lineage lineage) {
        this.driver = driver;
        this.lineage = lineage;
    }

    @Override
    public <R extends @Nullable Object> Rdd<R> map(Mapper<? super T, ? extends R> function) {
        return new Dataset<>(driver, then("map", new Step.Transform<T, R>(function)));
    }

    @Override
    public <R extends @Nullable Object> Rdd<R> flatMap(Mapper<? super T, ? extends Iterable<? extends R>> function) {
        return new Dataset<>(driver, then("flatMap", new Step.Expand<T, R>(function)));
    }

    @Override
    public Rdd<T> filter(Condition<? super T> condition) {
        return new Dataset<>(driver, then("filter", new Step.Filter<T>(condition)));
    }

    @Override
    public <R extends @Nullable Object> Rdd<R> mapPartitions(
            Mapper<Iterator<T>, ? extends Iterator<? extends R>> function) {
        return new Dataset<>(driver, then("mapPartitions", new Step.WholePartition<T, R>(function)));
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> mapToPair(
            Mapper<? super T, Pair<K, V>> function) {
        return new PairDataset<>(driver, then("mapToPair", new Step.Transform<T, Pair<K, V>>(function)));
    }

    @Override
    public int getNumPartitions() {
        return lineage.input().partitions();
    }

    @Override
    public long count() {
        long[] total = {0};
        this.<Long>run("count", new Terminal.Count<T>(), count -> total[0] += count);
        return total[0];
    }

    @Override
    public List<T> collect() {
        var records = new ArrayList<T>();
        this.<T>run("collect", new Terminal.Collect<T>(), records::add);
        return records;
    }

    @Override
    public T reduce(Reducer<T> function) {
        var result = summarize("reduce", new Summary.Reduction<T>(function));
        if (result.isEmpty()) {
            throw new UnsupportedOperationException("An empty dataset cannot be reduced");
        }
        return result.getFirst();
    }

    @Override
    @SuppressWarnings("unchecked") // As with a sorted collection, records that are not comparable fail when compared.
    public List<T> takeOrdered(int count) {
        return takeOrdered(count, (Comparator<T>) Comparator.<String>naturalOrder());
    }

    @Override
    public List<T> takeOrdered(int count, Comparator<? super T> order) {
        if (count < 0) {
            throw new IllegalArgumentException("Cannot take " + count + " records");
        }
        return count == 0 ? new ArrayList<>() : summarize("takeOrdered", new Summary.Least<T>(count, order));
    }

    @Override
    public void saveAsTextFile(String directory) {
        var site = CallSite.of("saveAsTextFile");
        TextOutput.<T>save(directory, driver.environment(), writer -> driver.run(site, lineage, writer, false).length);
    }

    final Lineage then(String operation, Step<T, ?> step) {
        return lineage.then(step, CallSite.of(operation));
    }

    private List<T> summarize(String action, Summary<T> summary) {
        var kept = summary.start();
        this.<T>run(action, new Terminal.Summarize<T>(summary), record -> {
            try {
                kept.accept(record);
            } catch (Exception e) {
                throw new BobbinException(action + " failed on the driver, merging the tasks' results: " + e, e);
            }
        });
        return kept.result();
    }

    /** Gives the values that the tasks returned to the consumer, in partition order. */
    private <R extends @Nullable Object> void run(String action, Terminal<T> terminal, Consumer<R> consumer) {
        for (byte[] result : driver.run(CallSite.of(action), lineage, terminal, true)) {
            driver.environment().codecs().unpack(result, consumer);
        }
    }
}
