package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.ExecutorLaunch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** In cluster mode, gets a driver its executors from the master that runs its program. */
public final class HostingMaster implements ClusterManager {
    @Override
    public boolean handles(Master master) {
        return master instanceof Master.Yarn(var mode) && mode == DeployMode.CLUSTER;
    }

    @Override
    public ExecutorSupply open(Settings settings, List<Path> jars, SupplyClient driver) {
        var order = HostedProgram.current()
                .orElseThrow(
                        () -> new BobbinException(
                                "A running program cannot move itself to the cluster. Start it with `bobbin submit --master yarn --deploy-mode cluster`, or use client mode."));
        try {
            var launch = ExecutorLaunch.of(
                    settings, driver.listen(order.master().host()).endpoint());
            var masterSettings = Settings.of(order.settings());
            var supply = new RemoteSupply(launch, masterSettings, order.jarsOnExecutors(), driver);
            var socket = order.master().dial(Role.DRIVER, masterSettings.get(Keys.NETWORK_TIMEOUT));
            Threads.start("master-link", () -> {
                supply.serve(socket);
                driver.failed("The ApplicationMaster is gone.");
            });
            return supply;
        } catch (IOException e) {
            throw new BobbinException("The driver cannot reach its ApplicationMaster: " + e.getMessage(), e);
        }
    }
}
