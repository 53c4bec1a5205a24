package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.StartupCache;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.executor.JvmLaunch;
import dev.bobbin.executor.JvmMemory;
import java.util.List;
import java.util.Map;

/**
 * All that the ApplicationMaster is told.
 *
 * @param stagingUri the directory to delete at the end, or empty if nothing was staged
 */
public record ApplicationSpec(Map<String, String> settings, ContainerImage image, String stagingUri, Duty duty) {
    static final MessageCodec<ApplicationSpec> CODEC = new MessageCodec<>(ApplicationSpec.class);

    /** The ResourceManager stores a submission whole, often in a ZooKeeper node of at most 1 MiB. */
    private static final int MAX_ENCODED_BYTES = 768 << 10;

    /** What the master is there for. */
    public sealed interface Duty {}

    /** Client mode: call the driver and negotiate for it. */
    public record Serve(Endpoint driver) implements Duty {}

    /** Cluster mode: run the program, and show its output to a client that knows the secret. */
    public record Host(Program program, Secret secret) implements Duty {}

    /** How to start the master. */
    public JvmLaunch launch() {
        var all = Settings.of(settings);
        var input = CODEC.toText(this);
        if (input.length() > MAX_ENCODED_BYTES) {
            throw new BobbinException(
                    "The arguments and settings take %,d bytes, but YARN can be relied on to store only %,d. Pass long lists in a file."
                            .formatted(input.length(), MAX_ENCODED_BYTES));
        }
        // It does little work, so the quickest start wins.
        var options = List.of(
                "-Xmx" + JvmMemory.ofMaster(all).heapMiB() + "m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ActiveProcessorCount=2");
        return new JvmLaunch(
                StartupCache.FULL,
                options,
                all.under(Keys.MASTER_ENVIRONMENT),
                ApplicationMaster.class.getName(),
                input);
    }
}
