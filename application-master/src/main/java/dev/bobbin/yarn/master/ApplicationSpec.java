package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.StartupCache;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.executor.JvmLaunch;
import dev.bobbin.executor.JvmMemory;
import dev.bobbin.executor.JvmSetup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that the ApplicationMaster is told.
 *
 * @param stagingUri the directory to delete at the end, or empty if there is none
 */
public record ApplicationSpec(Map<String, String> settings, ContainerImage image, String stagingUri, Duty duty) {
    static final MessageCodec<ApplicationSpec> CODEC = new MessageCodec<>(ApplicationSpec.class);

    /** The ResourceManager stores a submission whole, often in a ZooKeeper node of at most 1 MiB. */
    private static final int MAX_ENCODED_BYTES = 768 << 10;

    /** What the master is there for. */
    public sealed interface Duty {}

    /** Client mode: call the driver and negotiate for it. */
    public record Serve(Endpoint driver) implements Duty {}

    /** Cluster mode: run the staged program, and show its output to a client that knows the secret. The keytab may be empty. */
    public record Host(Secret secret, byte[] keytab) implements Duty {}

    /** How to start the master. */
    public JvmLaunch launch() {
        var all = Settings.of(settings);
        var input = CODEC.toText(this);
        if (input.length() > MAX_ENCODED_BYTES) {
            throw new BobbinException(
                    "The settings take %,d bytes, but YARN can be relied on to store only %,d. Pass long values in a file, with --files."
                            .formatted(input.length(), MAX_ENCODED_BYTES));
        }
        // It does little work, so the quickest start wins.
        var options = new ArrayList<>(List.of(
                "-Xmx" + JvmMemory.ofMaster(all).heapMiB() + "m",
                "-XX:TieredStopAtLevel=1",
                "-XX:ActiveProcessorCount=2"));
        options.addAll(JvmSetup.withCollector(all.get(YarnKeys.MASTER_JAVA_OPTIONS), "Serial"));
        return new JvmLaunch(
                StartupCache.FULL,
                options,
                all.under(Keys.MASTER_ENVIRONMENT),
                ApplicationMaster.class.getName(),
                input);
    }
}
