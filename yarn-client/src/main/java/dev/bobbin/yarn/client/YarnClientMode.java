package dev.bobbin.yarn.client;

import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.master.YarnSetup;
import java.util.List;

/** Gives a driver on this machine its executors, by submitting an application for it. */
public final class YarnClientMode implements ClusterManager {
    /** Starts to load Hadoop, so that it goes on while the program is compiled and begins. */
    public static void preload(Settings settings) {
        // If it fails, the submission fails in the same way, and says why.
        var _ = Threads.fork("preload", () -> YarnSetup.configuration(settings));
    }

    @Override
    public boolean handles(Master master) {
        return master instanceof Master.Yarn(var mode) && mode == DeployMode.CLIENT;
    }

    @Override
    public ExecutorSupply open(Settings settings, List<Item> items, SupplyClient driver) {
        return ClientModeApplication.start(settings, items, driver);
    }
}
