package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.ExecutorLaunch;
import java.io.IOException;
import java.util.List;

/** In cluster mode, gets a driver its executors from the master that runs its program. */
public final class HostingMaster implements ClusterManager {
    @Override
    public boolean handles(Master master) {
        return master.isClusterMode();
    }

    @Override
    public ExecutorSupply open(Settings settings, List<Item> items, SupplyClient driver) {
        var order = HostedProgram.current()
                .orElseThrow(
                        () -> new BobbinException(
                                "A running program cannot move itself to the cluster. Start it with `bobbin submit --master yarn --deploy-mode cluster`, or use client mode."));
        try {
            var launch = ExecutorLaunch.of(
                    settings, driver.listen(order.master().host()).endpoint());
            var submission = Submission.current().orElseThrow();
            var masterSettings = submission.settings();
            // Every container has them at the same relative paths.
            driver.placed(submission.program().items());
            var supply = new RemoteSupply(launch, masterSettings, driver);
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
