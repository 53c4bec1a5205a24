package dev.bobbin.executor;

import dev.bobbin.BobbinException;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** Gives {@code local-cluster[…]} its executors, as child processes. */
public final class LocalCluster implements ClusterManager {
    @Override
    public boolean handles(Master master) {
        return master instanceof Master.LocalCluster;
    }

    @Override
    public ExecutorSupply open(Settings settings, List<Item> items, SupplyClient driver) {
        driver.placed(items);
        try {
            var endpoint = driver.listen(InetAddress.getLoopbackAddress().getHostAddress(), false)
                    .endpoint();
            return new ProcessSupply(ExecutorLaunch.of(settings, endpoint), driver);
        } catch (IOException e) {
            throw new BobbinException("The driver cannot open its port: " + e.getMessage(), e);
        }
    }
}
