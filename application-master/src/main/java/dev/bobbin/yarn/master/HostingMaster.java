package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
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
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.engine.file.Tokens;
import dev.bobbin.executor.ExecutorLaunch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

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
                    settings,
                    driver.listen(order.master().host(), order.master().secret().encrypts())
                            .endpoint());
            var submission = Submission.current().orElseThrow();
            var masterSettings = submission.settings();
            // Every container has them at the same relative paths.
            driver.placed(submission.program().items());
            var supply = new RemoteSupply(launch, masterSettings, driver);
            var socket = order.master().dial(Role.DRIVER, masterSettings.get(Keys.NETWORK_TIMEOUT));
            var refresher = Optional.of(order.keytab())
                    .filter(keytab -> keytab.length > 0)
                    .map(keytab -> TokenRefresher.start(() -> logIn(keytab, masterSettings), masterSettings, tokens -> {
                        Tokens.adopt(tokens);
                        supply.replaceTokens(tokens);
                        driver.replaceTokens(tokens);
                    }));
            Threads.start("master-link", () -> {
                supply.serve(socket);
                refresher.ifPresent(Thread::interrupt);
                driver.failed("The ApplicationMaster is gone.");
            });
            return supply;
        } catch (IOException e) {
            throw new BobbinException("The driver cannot reach its ApplicationMaster: " + e.getMessage(), e);
        }
    }

    /** The keytab is on disk only for this moment, so each refresh logs in anew. */
    private static org.apache.hadoop.security.UserGroupInformation logIn(byte[] keytab, Settings settings)
            throws IOException {
        try (var scratch = Scratch.inTemporaryDirectory()) {
            return org.apache.hadoop.security.UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                    settings.get(YarnKeys.PRINCIPAL),
                    Files.write(scratch.newFile("keytab"), keytab).toString());
        }
    }
}
