package dev.bobbin.executor;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;

/** The memory of one JVM: its heap, and what its container has on top. */
public record JvmMemory(long heapMiB, long overheadMiB) {
    private static final long LEAST_HEAP_MIB = 32;

    public static JvmMemory ofExecutor(Settings settings) {
        return of(
                settings,
                Keys.EXECUTOR_MEMORY,
                Keys.EXECUTOR_OVERHEAD,
                Keys.EXECUTOR_OVERHEAD_FACTOR,
                Keys.EXECUTOR_LEAST_OVERHEAD);
    }

    public static JvmMemory ofDriver(Settings settings) {
        return of(
                settings,
                Keys.DRIVER_MEMORY,
                Keys.DRIVER_OVERHEAD,
                Keys.DRIVER_OVERHEAD_FACTOR,
                Keys.DRIVER_LEAST_OVERHEAD);
    }

    public static JvmMemory ofMaster(Settings settings) {
        return of(
                settings,
                YarnKeys.MASTER_MEMORY,
                YarnKeys.MASTER_OVERHEAD,
                Keys.DRIVER_OVERHEAD_FACTOR,
                Keys.DRIVER_LEAST_OVERHEAD);
    }

    public long totalMiB() {
        return heapMiB + overheadMiB;
    }

    private static JvmMemory of(
            Settings settings,
            Setting<Long> heap,
            Setting<Long> overhead,
            Setting<Double> factor,
            Setting<Long> least) {
        long heapMiB = settings.get(heap) >> 20;
        if (heapMiB < LEAST_HEAP_MIB) {
            throw new BobbinException("%s is %d MiB, but a JVM needs at least %d. Give a size such as 1g."
                    .formatted(heap.key(), heapMiB, LEAST_HEAP_MIB));
        }
        return new JvmMemory(
                heapMiB,
                settings.find(overhead)
                                .orElse(Math.max(
                                        (long) (settings.get(heap) * settings.get(factor)), settings.get(least)))
                        >> 20);
    }
}
