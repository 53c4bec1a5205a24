package dev.bobbin.engine.task;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.shuffle.ShuffleClient;
import dev.bobbin.engine.shuffle.ShuffleReader;
import dev.bobbin.engine.shuffle.ShuffleStore;
import org.jspecify.annotations.Nullable;

/**
 * What one executor offers its tasks.
 *
 * @param name what {@link dev.bobbin.TaskContext#executorId} returns
 */
public record Workshop(
        String name,
        int slots,
        Environment environment,
        Scratch scratch,
        ShuffleReader.Access shuffles,
        long budgetBytes,
        long maxResultBytes) {
    /** A task has at most a table for its input, a table for its output and a buffer. */
    private static final int BUDGETS_PER_TASK = 3;

    /** The size of an executor. */
    public record Size(int cores, long heapBytes) {}

    /** A quarter of the engine's memory keeps small map outputs. The rest is divided evenly, whatever else runs. */
    public static Workshop of(
            String name,
            int executor,
            Size size,
            Environment environment,
            Scratch scratch,
            @Nullable ShuffleClient client) {
        var settings = environment.settings();
        int slots = size.cores() / settings.get(Keys.TASK_CPUS);
        long memory = (long) (size.heapBytes() * settings.get(Keys.MEMORY_FRACTION));
        long forTasks = memory - memory / 4;
        var shuffles = new ShuffleReader.Access(executor, new ShuffleStore(memory / 4), client);
        return new Workshop(
                name,
                slots,
                environment,
                scratch,
                shuffles,
                forTasks / slots / BUDGETS_PER_TASK,
                resultLimit(settings));
    }

    public static long resultLimit(Settings settings) {
        long limit = settings.get(Keys.MAX_RESULT_SIZE);
        return limit == 0 ? Long.MAX_VALUE : limit;
    }
}
