package dev.bobbin.engine.task;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.block.BlockClient;
import dev.bobbin.engine.block.BlockStore;
import dev.bobbin.engine.block.Fetch;
import dev.bobbin.engine.block.Locator;
import dev.bobbin.engine.shared.Broadcasts;
import dev.bobbin.engine.shared.ShippedFiles;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one executor offers its tasks.
 *
 * @param name what {@link dev.bobbin.TaskContext#executorId} returns
 * @param taskBytes each task's share of memory
 */
public record Workshop(
        String name,
        int slots,
        Environment environment,
        Scratch scratch,
        Consumer<ToDriver> driver,
        Fetch.Access blocks,
        Locator locator,
        Broadcasts broadcasts,
        ShippedFiles files,
        long taskBytes,
        long maxResultBytes) {

    /** Of the one budget, this share stores cached partitions and small map outputs. */
    private static final double STORAGE = 0.4;

    /** Which executor it is, and its size. */
    public record Identity(String name, int executor, int cores, long heapBytes) {}

    /** The rest of the budget is divided evenly among the cores, so that a task spills alike whatever else runs. */
    public static Workshop of(
            Identity identity,
            Environment environment,
            Scratch scratch,
            @Nullable BlockClient client,
            Consumer<ToDriver> driver) {
        var settings = environment.settings();
        int slots = identity.cores() / settings.get(Keys.TASK_CPUS);
        long memory = (long) (identity.heapBytes() * settings.get(Keys.MEMORY_FRACTION));
        long storage = (long) (memory * STORAGE);
        var blocks = new Fetch.Access(identity.executor(), new BlockStore(storage), client);
        var locator = new Locator(identity.executor(), driver);
        return new Workshop(
                identity.name(),
                slots,
                environment,
                scratch,
                driver,
                blocks,
                locator,
                new Broadcasts(blocks, locator, environment.codecs(), scratch),
                new ShippedFiles(scratch, environment),
                (memory - storage) / slots,
                resultLimit(settings));
    }

    public static long resultLimit(Settings settings) {
        long limit = settings.get(Keys.MAX_RESULT_SIZE);
        return limit == 0 ? Long.MAX_VALUE : limit;
    }

    void drop(int owner) {
        locator.forget(owner);
        broadcasts.drop(owner);
        blocks.store().delete(owner);
    }
}
