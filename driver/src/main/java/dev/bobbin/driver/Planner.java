package dev.bobbin.driver;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.StageWork;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.plan.StageCode;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.scheduler.StagePlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Cuts a dataset's lineage into stages at its shuffles, and serializes their code. */
final class Planner {
    /** Stages with their parents first, and the shuffles that all but the last of them write. */
    record Plan(List<StageWork> stages, List<Shuffle> shuffles) {}

    private static final class Collector {
        static final Cleaner CLEANER = Cleaner.create();
    }

    private final long maxCodeBytes;
    private final EventLoop loop;
    private final AtomicInteger nextStage = new AtomicInteger();

    Planner(Settings settings, EventLoop loop) {
        this.maxCodeBytes = Math.min(settings.get(Keys.MAX_TASK_SIZE), Integer.MAX_VALUE / 2);
        this.loop = loop;
    }

    Shuffle newShuffle(Lineage parent, Terminal<?> writer, String site) {
        int stage = nextStage.getAndIncrement();
        var shuffle = new Shuffle(stage, parent, writer, site);
        Collector.CLEANER.register(shuffle, () -> loop.forgetShuffle(stage));
        return shuffle;
    }

    Plan plan(Lineage lineage, Terminal<?> terminal, String site) {
        // A shuffle is made after those that it reads, so its number is higher.
        var shuffles = new TreeMap<Integer, Shuffle>();
        var unvisited = new ArrayDeque<>(lineage.input().shuffles());
        while (!unvisited.isEmpty()) {
            var shuffle = unvisited.remove();
            if (shuffles.put(shuffle.stage, shuffle) == null) {
                unvisited.addAll(shuffle.parent.input().shuffles());
            }
        }
        var stages = new ArrayList<StageWork>();
        shuffles.values().forEach(shuffle -> stages.add(shuffle.work(this)));
        stages.add(describe(nextStage.getAndIncrement(), lineage, terminal, site));
        return new Plan(stages, List.copyOf(shuffles.values()));
    }

    StageWork describe(int stage, Lineage lineage, Terminal<?> terminal, String site) {
        var input = lineage.input();
        var steps = lineage.steps();
        var code = new StageCode(
                input.source(),
                steps.stream().<Step<?, ?>>map(Lineage.Sited::code).toList(),
                terminal);
        var bytes = new CappedBuffer(maxCodeBytes);
        try {
            Closures.write(code, bytes);
        } catch (IOException e) {
            // Only now is it worth finding out whose function it is.
            steps.forEach(step -> requireSerializable(step.code(), step.site()));
            requireSerializable(terminal, site);
            throw unserializable(site, e);
        }
        if (bytes.total > maxCodeBytes) {
            throw new BobbinException(("The functions that lead to %s capture %,d bytes, over the limit of %,d. "
                            + "Pass large data as a dataset or a file, or raise %s.")
                    .formatted(site, bytes.total, maxCodeBytes, Keys.MAX_TASK_SIZE.key()));
        }
        var parents = input.shuffles().stream().map(shuffle -> shuffle.stage).toList();
        var plan = new StagePlan(stage, site, input.partitions(), parents, input.preferences());
        return new StageWork(plan, bytes.toByteArray(), input.splits(), new ConcurrentLinkedQueue<>());
    }

    private static void requireSerializable(Object code, String site) {
        try {
            Closures.write(code, OutputStream.nullOutputStream());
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
