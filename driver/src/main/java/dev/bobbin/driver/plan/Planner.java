package dev.bobbin.driver.plan;

import dev.bobbin.BobbinException;
import dev.bobbin.JobStatus;
import dev.bobbin.Partitioner;
import dev.bobbin.StorageLevel;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.StageWork;
import dev.bobbin.engine.closure.Bindings;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.closure.SessionAccess;
import dev.bobbin.engine.operator.RunCall;
import dev.bobbin.engine.operator.Sources;
import dev.bobbin.engine.plan.StageCode;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.scheduler.StagePlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the nodes of lineages, cuts a lineage into stages at its shuffles, and serializes their code. */
public final class Planner {
    /** A stage, the shuffles that it reads, and the objects that must stay reachable while it may run. */
    record Stage(StageWork work, Set<Shuffle> parents, StageTree tree) {}

    /** Stages with their parents first, and the shuffles that all but the last of them write. */
    record Plan(List<Stage> stages, Collection<Shuffle> shuffles) {}

    private record Persisted(WeakReference<Node> node, Cleaner.Cleanable cache) {}

    private final long maxCodeBytes;
    private final EventLoop loop;
    private final Reclaimer reclaimer;
    private final AtomicInteger nextNode = new AtomicInteger();

    /** Caches take their numbers from here too, since executors store the blocks of both by them. */
    private final AtomicInteger nextStage = new AtomicInteger();

    private final Map<Integer, Persisted> persisted = new ConcurrentHashMap<>();

    private final Supplier<byte[]> callCode = new Lazy<>(Planner::serializeCallCode);

    public Planner(Settings settings, EventLoop loop, Reclaimer reclaimer) {
        this.maxCodeBytes = Math.min(settings.get(Keys.MAX_TASK_SIZE), Integer.MAX_VALUE / 2);
        this.loop = loop;
        this.reclaimer = reclaimer;
    }

    public Node node(String site, Node.Recipe recipe, Supplier<Integer> partitions, @Nullable Partitioner partitioner) {
        return new Node(nextNode.getAndIncrement(), site, recipe, partitions, partitioner);
    }

    /** The dataset that reads what the writer makes of the parent. */
    public Node shuffle(
            String site, Node parent, Terminal<?> writer, int partitions, @Nullable Partitioner partitioner) {
        int stage = nextStage.getAndIncrement();
        var shuffle = new Shuffle(stage, parent, writer, site);
        reclaimer.watch(shuffle, () -> loop.forgetShuffle(stage));
        return node(site, Node.Recipe.reading(shuffle), () -> partitions, partitioner);
    }

    public synchronized void persist(Node node, StorageLevel level) {
        if (level == node.storageLevel()) {
            return;
        }
        if (node.cache != null) {
            throw new UnsupportedOperationException(
                    "The dataset is already persisted at " + node.storageLevel() + ". Call unpersist() first.");
        }
        int id = node.id;
        int cache = nextStage.getAndIncrement();
        loop.addCache(cache);
        node.cache = new Node.Cache(cache, level);
        persisted.put(id, new Persisted(new WeakReference<>(node), reclaimer.watch(node, () -> {
            persisted.remove(id);
            loop.removeBlocks(cache);
        })));
    }

    public synchronized void unpersist(Node node) {
        node.cache = null;
        Optional.ofNullable(persisted.get(node.id))
                .ifPresent(entry -> entry.cache().clean());
    }

    public List<Node> persisted() {
        return persisted.values().stream()
                .flatMap(entry -> Stream.ofNullable(entry.node().get()))
                .toList();
    }

    /** Makes the stages whose tasks are calls. Their routes come with the calls. */
    public Supplier<StageWork> stagesForCalls() {
        byte[] code = callCode.get();
        return () -> new StageWork(
                new StagePlan(nextStage.getAndIncrement(), "submitted tasks", 1, List.of(), List::of),
                code,
                _ -> new byte[0],
                Map.of());
    }

    private static byte[] serializeCallCode() {
        var bytes = new ByteArrayOutputStream();
        try {
            Closures.write(StageCode.of(List.of(new Sources.Given<>()), new int[][] {{}}, new RunCall()), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    Plan plan(Node node, Terminal<?> terminal, String site, int @Nullable [] chosen) {
        var last = describe(nextStage.getAndIncrement(), node, terminal, site, chosen);
        var shuffles = shufflesBehind(last);
        // A running job may be reading them.
        if (SessionAccess.isOpen()
                && !shuffles.isEmpty()
                && loop.statuses().stream().noneMatch(job -> job.state() == JobStatus.State.RUNNING)) {
            shuffles.values().stream()
                    .filter(Shuffle::discardIfOutdated)
                    .forEach(shuffle -> loop.forgetShuffle(shuffle.stage));
            shuffles = shufflesBehind(last);
        }
        var stages = new ArrayList<Stage>();
        shuffles.values().forEach(shuffle -> stages.add(shuffle.planned(this)));
        stages.add(last);
        return new Plan(stages, shuffles.values());
    }

    /** A shuffle is made after those that it reads, so its number is higher. */
    private SortedMap<Integer, Shuffle> shufflesBehind(Stage last) {
        var shuffles = new TreeMap<Integer, Shuffle>();
        for (var unvisited = new ArrayDeque<>(last.parents()); !unvisited.isEmpty(); ) {
            var shuffle = unvisited.remove();
            if (shuffles.put(shuffle.stage, shuffle) == null) {
                unvisited.addAll(shuffle.planned(this).parents());
            }
        }
        return shuffles;
    }

    Stage describe(int stage, Node node, Terminal<?> terminal, String site, int @Nullable [] chosen) {
        var tree = new StageTree(node);
        var routes = new Routes(tree, node.partitions.get(), chosen);
        var parents = new ArrayList<Integer>();
        tree.shuffles.forEach(shuffle -> parents.add(shuffle.stage));
        var plan = new StagePlan(stage, site, routes.tasks(), parents, () -> routes.preferences(loop::cachedAt));
        return new Stage(
                new StageWork(plan, serialize(tree, terminal, site), routes::route, tree.cacheSources()),
                tree.shuffles,
                tree);
    }

    private byte[] serialize(StageTree tree, Terminal<?> terminal, String site) {
        var bytes = new CappedBuffer(maxCodeBytes);
        try {
            Closures.write(
                    Bindings.attachTo(StageCode.of(tree.operators, tree.inputs.toArray(int[][]::new), terminal)),
                    bytes);
        } catch (IOException e) {
            // Only now is it worth finding out whose function it is.
            for (int i = 0; i < tree.operators.size(); i++) {
                requireSerializable(tree.operators.get(i), tree.nodes.get(i).site);
            }
            requireSerializable(terminal, site);
            throw unserializable(site, e);
        }
        if (bytes.total > maxCodeBytes) {
            throw new BobbinException(("The functions that lead to %s capture %,d bytes, over the limit of %,d. "
                            + "Pass large data as a broadcast, a dataset or a file, or raise %s.")
                    .formatted(site, bytes.total, maxCodeBytes, Keys.MAX_TASK_SIZE.key()));
        }
        return bytes.toByteArray();
    }

    private static void requireSerializable(Object code, String site) {
        try {
            Closures.write(Bindings.attachTo(code), OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw unserializable(site, e);
        }
    }

    private static BobbinException unserializable(String site, IOException cause) {
        return new BobbinException(
                """
                The function given to %s cannot be sent to the executors: %s
                Capture only the values that it needs, in local variables; or make the class Serializable; or create the object inside the function.""".formatted(site, cause.getMessage()),
                cause instanceof Closures.UnserializableException ? null : cause);
    }

    /** Counts everything, and keeps nothing beyond its limit. */
    private static final class CappedBuffer extends ByteArrayOutputStream {
        private final long limit;
        long total;

        CappedBuffer(long limit) {
            super(1024);
            this.limit = limit;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            total += length;
            if (total <= limit) {
                super.write(bytes, offset, length);
            }
        }
    }
}
