package dev.bobbin.executor;

import dev.bobbin.common.StartupCache;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.wire.MessageCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How to start the executors of one driver. Every cluster manager works from this. */
public record ExecutorLaunch(
        Endpoint driver,
        int cores,
        long heapMiB,
        long overheadMiB,
        long timeoutMillis,
        List<String> options,
        Map<String, String> environment) {
    /** What an executor is told on its standard input. */
    record Order(ExecutorLaunch launch, int executor, String host, String rack) {
        static final MessageCodec<Order> CODEC = new MessageCodec<>(Order.class);
    }

    public static ExecutorLaunch of(Settings settings, Endpoint driver) {
        var memory = JvmMemory.ofExecutor(settings);
        return new ExecutorLaunch(
                driver,
                settings.get(Keys.EXECUTOR_CORES),
                memory.heapMiB(),
                memory.overheadMiB(),
                settings.get(Keys.NETWORK_TIMEOUT).toMillis(),
                JvmSetup.ofExecutor(settings).options(memory),
                JvmSetup.ofExecutor(settings).environment(settings.under(Keys.EXECUTOR_ENVIRONMENT)));
    }

    /** Describes one executor, which will serve its shuffle output on the address that {@code host} names. */
    public JvmLaunch forExecutor(int executor, String host, String rack) {
        var all = new ArrayList<String>();
        // On a large node, the collector and the compiler would otherwise size themselves for the whole machine.
        all.add("-XX:ActiveProcessorCount=" + Math.max(2, cores));
        all.addAll(options);
        return new JvmLaunch(
                StartupCache.CORE,
                all,
                environment,
                ExecutorMain.class.getName(),
                Order.CODEC.toText(new Order(this, executor, host, rack)));
    }
}
