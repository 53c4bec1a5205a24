package dev.bobbin.driver;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.DoubleRdd;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.common.Refusal;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Protections;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.driver.backend.CoarseGrainedBackend;
import dev.bobbin.driver.backend.LocalBackend;
import dev.bobbin.driver.dataset.Datasets;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.shipping.Gatherer;
import dev.bobbin.driver.shipping.UnsubmittedProgram;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.file.Installer;
import dev.bobbin.engine.shared.ShippedFiles;
import dev.bobbin.spi.DriverProvider;
import java.nio.file.Path;
import java.util.HashMap;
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
        var scratch = Scratch.inTemporaryDirectory();
        try {
            return start(Settings.of(given), managers, scratch);
        } catch (BobbinException e) {
            scratch.close();
            throw new Refusal(e);
        }
    }

    private static Bobbin start(Settings given, Function<Master, ClusterManager> managers, Scratch scratch) {
        var submission = Submission.current();
        var settings =
                submission.map(Submission::settings).orElse(Settings.NONE).with(given.asMap());
        Protections.require(settings);
        var master = Master.of(settings);
        var loader = submission
                .map(Submission::loader)
                .orElseGet(() -> new UserClassLoader(
                        List.of(),
                        requireNonNullElse(
                                Thread.currentThread().getContextClassLoader(), Drivers.class.getClassLoader())));

        // What the program's own settings list comes on top of what it was submitted with.
        var submitted = submission
                .map(current -> current.program().items())
                .orElseGet(() -> master instanceof Master.Local
                        ? List.of()
                        : UnsubmittedProgram.items(master instanceof Master.Yarn, scratch));
        var items = new Gatherer(settings, scratch, Gatherer.Reach.EVERYTHING)
                .gatherAll(submitted, given, master instanceof Master.Yarn);
        var added = Installer.install(items.subList(submitted.size(), items.size()), scratch, false);
        added.classPath().forEach(loader::add);
        var files = new HashMap<>(added.files());
        submission.map(Submission::files).ifPresent(files::putAll);

        var environment = new Environment(withWhatTheUrlSays(settings, master), loader, files);
        var policy = Policies.of(environment, master);
        var backend = master instanceof Master.Local
                ? new LocalBackend(environment)
                : new CoarseGrainedBackend(environment.settings(), managers.apply(master), items);
        return new Driver(environment, policy, EventLoop.start(policy, backend, environment), items, scratch);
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
