package dev.bobbin.driver;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.DoubleRdd;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.driver.backend.CoarseGrainedBackend;
import dev.bobbin.driver.backend.LocalBackend;
import dev.bobbin.driver.dataset.Datasets;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.shared.ShippedFiles;
import dev.bobbin.spi.DriverProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@link Bobbin#start} finds. */
public final class Drivers implements DriverProvider {
    @Override
    public Bobbin start(Map<String, String> given) {
        return start(given, Drivers::managerFor);
    }

    @Override
    public int partitionOf(@Nullable Object key, int partitions) {
        return Contents.partitionOf(Contents.hash(key), partitions);
    }

    @Override
    public Path file(String name) {
        return ShippedFiles.require(name);
    }

    @Override
    public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> pairs(Rdd<Pair<K, V>> dataset) {
        return Datasets.<K, V>pairs(dataset);
    }

    @Override
    public DoubleRdd doubles(Rdd<Double> dataset) {
        return Datasets.doubles(dataset);
    }

    @Override
    public <T> T extension(Bobbin bobbin, Class<T> type) {
        return type.cast(((Driver) bobbin).hadoop());
    }

    /** Starts a driver whose executors, unless it is local, come from the chosen manager. */
    public static Bobbin start(Map<String, String> given, Function<Master, ClusterManager> managers) {
        var submission = Submission.current();
        var settings =
                submission.map(Submission::settings).orElse(Settings.NONE).with(given);
        var loader = submission
                .map(Submission::loader)
                .orElseGet(() -> new UserClassLoader(
                        List.of(),
                        requireNonNullElse(
                                Thread.currentThread().getContextClassLoader(), Drivers.class.getClassLoader())));
        var jars = submission
                .map(submitted -> submitted.program().jarPaths())
                .orElseGet(() -> settings.get(Keys.JARS).stream().map(Path::of).toList());
        var master = Master.of(settings);
        var environment = new Environment(withWhatTheUrlSays(settings, master), loader);
        var policy = Policies.of(environment, master);
        var backend = master instanceof Master.Local
                ? new LocalBackend(environment)
                : new CoarseGrainedBackend(environment.settings(), managers.apply(master), jars);
        return new Driver(environment, policy, EventLoop.start(policy, backend, environment), jars);
    }

    private static ClusterManager managerFor(Master master) {
        for (var manager : ServiceLoader.load(ClusterManager.class, Drivers.class.getClassLoader())) {
            if (manager.handles(master)) {
                return manager;
            }
        }
        throw new BobbinException(
                "This master needs more of Bobbin than is on the class path. Run the program with `bobbin submit`, or add the dependency dev.bobbin:bobbin.");
    }

    private static Settings withWhatTheUrlSays(Settings settings, Master master) {
        return switch (master) {
            case Master.Local(int threads, var attempts) -> {
                int unsaid = settings.isGiven(Keys.MAX_TASK_FAILURES) ? settings.get(Keys.MAX_TASK_FAILURES) : 1;
                yield settings.with(Keys.EXECUTORS, "1")
                        .with(Keys.EXECUTOR_CORES, Integer.toString(threads))
                        .with(Keys.MAX_TASK_FAILURES, Integer.toString(attempts.orElse(unsaid)));
            }
            case Master.LocalCluster(int executors, int cores, int memoryMiB) ->
                settings.with(Keys.EXECUTORS, Integer.toString(executors))
                        .with(Keys.EXECUTOR_CORES, Integer.toString(cores))
                        .with(Keys.EXECUTOR_MEMORY, memoryMiB + "m");
            case Master.Yarn _ -> settings;
        };
    }
}
