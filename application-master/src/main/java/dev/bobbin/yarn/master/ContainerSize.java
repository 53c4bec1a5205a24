package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.executor.JvmMemory;
import org.apache.hadoop.yarn.api.records.Resource;

/** The size of a container, with the sum that led to it. */
public record ContainerSize(String purpose, long memoryMiB, String sum, int cores, String remedy) {
    /** In cluster mode the master's JVM runs beside the driver's, and uses about this much. */
    private static final int MASTER_BESIDE_DRIVER_MIB = 192;

    public static ContainerSize ofExecutor(long heapMiB, long overheadMiB, int cores) {
        return new ContainerSize(
                "Each executor",
                heapMiB + overheadMiB,
                heapMiB + " heap + " + overheadMiB + " overhead",
                cores,
                "--executor-memory");
    }

    public static ContainerSize ofMaster(Settings settings, DeployMode mode) {
        var memory = mode == DeployMode.CLIENT ? JvmMemory.ofMaster(settings) : JvmMemory.ofDriver(settings);
        var sum = memory.heapMiB() + " heap + " + memory.overheadMiB() + " overhead";
        return switch (mode) {
            case CLIENT ->
                new ContainerSize(
                        "The ApplicationMaster",
                        memory.totalMiB(),
                        sum,
                        settings.get(YarnKeys.MASTER_CORES),
                        YarnKeys.MASTER_MEMORY.key());
            case CLUSTER ->
                new ContainerSize(
                        "The driver",
                        memory.totalMiB() + MASTER_BESIDE_DRIVER_MIB,
                        sum + " + " + MASTER_BESIDE_DRIVER_MIB + " for the ApplicationMaster",
                        settings.get(Keys.DRIVER_CORES),
                        "--driver-memory");
        };
    }

    /** Returns it as YARN's type, or throws if YARN would never grant it. */
    public Resource within(Resource limit) {
        if (memoryMiB > limit.getMemorySize()) {
            throw new BobbinException(
                    "%s needs %d MiB (%s), but YARN grants at most %d MiB. Lower %s, or have yarn.scheduler.maximum-allocation-mb raised."
                            .formatted(purpose, memoryMiB, sum, limit.getMemorySize(), remedy));
        }
        if (cores > limit.getVirtualCores()) {
            throw new BobbinException(
                    "%s needs %d cores, but YARN grants at most %d. Lower %s, or have yarn.scheduler.maximum-allocation-vcores raised."
                            .formatted(purpose, cores, limit.getVirtualCores(), remedy.replace("memory", "cores")));
        }
        return Resource.newInstance(memoryMiB, cores);
    }
}
