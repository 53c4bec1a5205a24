package dev.bobbin.executor;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The memory of one JVM: its heap, and what its container has on top. */
public record JvmMemory(long heapMiB, long overheadMiB) {
    private static final long LEAST_HEAP_MIB = 32;
    private static final long LEAST_OVERHEAD_MIB = 384;

    public static JvmMemory ofExecutor(Settings settings) {
        return of(settings, Keys.EXECUTOR_MEMORY, settings.find(Keys.EXECUTOR_OVERHEAD));
    }

    public static JvmMemory ofDriver(Settings settings) {
        return of(settings, Keys.DRIVER_MEMORY, settings.find(Keys.DRIVER_OVERHEAD));
    }

    public static JvmMemory ofMaster(Settings settings) {
        return of(settings, Keys.MASTER_MEMORY, Optional.empty());
    }

    public long totalMiB() {
        return heapMiB + overheadMiB;
    }

    /** The heap's size, followed by {@link #withCollector} of the user's options. */
    public List<String> jvmOptions(Settings settings, Setting<List<String>> extra) {
        return Stream.concat(Stream.of("-Xmx" + heapMiB + "m"), withCollector(settings, extra).stream())
                .toList();
    }

    /** The user's options, with the collector that is best for throughput unless they choose one. */
    public static List<String> withCollector(Settings settings, Setting<List<String>> extra) {
        var options = new ArrayList<>(settings.get(extra));
        for (var option : options) {
            if (option.startsWith("-Xmx")) {
                throw new BobbinException(
                        "%s has %s, but containers are sized by --executor-memory and --driver-memory. Use those."
                                .formatted(extra.key(), option));
            }
        }
        if (options.stream()
                .noneMatch(option -> option.matches("-XX:\\+Use(G1|Z|Serial|Parallel|Shenandoah|Epsilon)GC"))) {
            options.addFirst("-XX:+UseParallelGC");
        }
        return options;
    }

    private static JvmMemory of(Settings settings, Setting<Long> heap, Optional<Long> overheadBytes) {
        long heapMiB = settings.get(heap) >> 20;
        if (heapMiB < LEAST_HEAP_MIB) {
            throw new BobbinException("%s is %d MiB, but a JVM needs at least %d. Give a size such as 1g."
                    .formatted(heap.key(), heapMiB, LEAST_HEAP_MIB));
        }
        return new JvmMemory(
                heapMiB, overheadBytes.map(bytes -> bytes >> 20).orElse(Math.max(heapMiB / 10, LEAST_OVERHEAD_MIB)));
    }
}
