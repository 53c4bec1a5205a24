package dev.bobbin.driver;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.JobCancelledException;
import dev.bobbin.Rdd;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.file.TextInput;
import dev.bobbin.engine.file.TextLines;
import dev.bobbin.engine.plan.Source;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.scheduler.Failure;
import dev.bobbin.scheduler.Policy;
import dev.bobbin.scheduler.Preference;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A running {@link Bobbin}. */
final class Driver implements Bobbin {
    private static final String DEFAULT_POOL = "default";

    private final Environment environment;
    private final Policy policy;
    private final EventLoop loop;
    private final Planner planner;
    private final InheritableThreadLocal<@Nullable String> group = new InheritableThreadLocal<>();
    private final InheritableThreadLocal<@Nullable String> pool = new InheritableThreadLocal<>();

    Driver(Environment environment, Policy policy, EventLoop loop) {
        this.environment = environment;
        this.policy = policy;
        this.loop = loop;
        this.planner = new Planner(environment.settings(), loop);
    }

    @Override
    public <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values, int partitions) {
        requirePositive(partitions);
        var all = new ArrayList<T>(values);
        var slices = new byte[partitions][];
        Arrays.setAll(
                slices,
                i -> environment.codecs().pack(all.subList((int) ((long) i * all.size() / partitions), (int)
                        ((i + 1L) * all.size() / partitions))));
        var input = new Input(new Source.Packed<T>(), partitions, partition -> slices[partition], List.of(), List.of());
        return new Dataset<>(this, Lineage.from(() -> input));
    }

    @Override
    public Rdd<String> textFile(String paths, int minPartitions) {
        requirePositive(minPartitions);
        return new Dataset<>(this, Lineage.from(() -> {
            var splits = TextInput.splits(paths, minPartitions, environment);
            var preferences = splits.stream()
                    .map(split -> new Preference(List.of(), split.hosts(), split.racks(), split.bytes()))
                    .toList();
            return new Input(
                    new TextLines(),
                    splits.size(),
                    partition -> splits.get(partition).description(),
                    preferences,
                    List.of());
        }));
    }

    @Override
    public int defaultParallelism() {
        var allocation = policy.allocation();
        int least = Master.of(environment.settings()) instanceof Master.Local ? 1 : 2;
        return environment
                .settings()
                .find(Keys.DEFAULT_PARALLELISM)
                .orElse(Math.max(least, allocation.initial() * allocation.executorCores()));
    }

    @Override
    public Optional<String> setting(String key) {
        return environment.settings().text(key);
    }

    @Override
    public void setJobGroup(String name) {
        group.set(name);
    }

    @Override
    public void clearJobGroup() {
        group.remove();
    }

    @Override
    public void setPool(String name) {
        pool.set(name);
    }

    @Override
    public void cancelJobGroup(String name) {
        loop.cancel(job -> name.equals(job.group()), "its group, " + name + ", was cancelled");
    }

    @Override
    public void cancelAllJobs() {
        loop.cancel(_ -> true, "all jobs were cancelled");
    }

    @Override
    public void close() {
        loop.close();
    }

    Environment environment() {
        return environment;
    }

    Planner planner() {
        return planner;
    }

    /**
     * Runs a job and returns each partition's result.
     *
     * @param pure whether the terminal only returns a result, so that running it again does no harm
     */
    byte[][] run(String site, Lineage lineage, Terminal<?> terminal, boolean pure) {
        var plan = planner.plan(lineage, terminal, site);
        var job = new Job(plan.stages(), requireNonNullElse(pool.get(), DEFAULT_POOL), group.get(), pure);
        try {
            loop.submit(job);
            byte[][] results = resultsOf(job);
            plan.shuffles().forEach(shuffle -> shuffle.verifyKeys(environment.codecs()));
            return results;
        } finally {
            // The shuffles are deleted once nothing can reach them.
            Reference.reachabilityFence(plan);
        }
    }

    private byte[][] resultsOf(Job job) {
        Job.Ending ending;
        try {
            ending = job.ending().get();
        } catch (InterruptedException | ExecutionException _) {
            loop.cancel(job::equals, "its thread was interrupted");
            ending = job.ending().join();
            Thread.currentThread().interrupt();
        }
        // Made here, so that the stack is the caller's.
        return switch (ending) {
            case Job.Ending.Finished(byte[][] results) -> results;
            case Job.Ending.Cancelled(String reason) ->
                throw new JobCancelledException(job + " was cancelled: " + reason + ".");
            case Job.Ending.Failed(Failure failure) ->
                throw new BobbinException(
                        failure.message(), Closures.readException(failure.exception(), environment.loader()));
        };
    }

    static void requirePositive(int partitions) {
        if (partitions < 1) {
            throw new IllegalArgumentException("The number of partitions must be at least 1, but is " + partitions);
        }
    }
}
