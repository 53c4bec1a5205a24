package dev.bobbin.yarn.master;

import dev.bobbin.engine.file.HadoopSetup;
import dev.bobbin.executor.JvmLaunch;
import java.io.IOException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.RackResolver;

/** Has NodeManagers start containers, several at a time. */
final class ContainerLauncher implements AutoCloseable {
    private static final int PARALLEL_STARTS = 25;

    private final NMClient nodeManagers = NMClient.createNMClient();
    private final ContainerImage image;
    private final UserGroupInformation user;
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            PARALLEL_STARTS,
            PARALLEL_STARTS,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("bobbin-launcher-", 0).daemon().factory());

    ContainerLauncher(Configuration site, NMTokenCache tokens, ContainerImage image) throws IOException {
        this.user = UserGroupInformation.getCurrentUser();
        this.image = image;
        threads.allowCoreThreadTimeOut(true);
        var configuration = new Configuration(site);
        // Another container is quicker to get than three minutes of retries on a dead node.
        HadoopSetup.setDefault(configuration, YarnConfiguration.CLIENT_NM_CONNECT_MAX_WAIT_MS, "10000");
        nodeManagers.setNMTokenCache(tokens);
        nodeManagers.init(configuration);
        nodeManagers.start();
        nodeManagers.cleanupRunningContainersOnStop(false);
    }

    void start(Container container, Function<String, JvmLaunch> launchInRack, Consumer<Exception> onFailure) {
        threads.execute(() -> {
            try {
                var rack = RackResolver.resolve(container.getNodeId().getHost()).getNetworkLocation();
                nodeManagers.startContainer(
                        container, image.launchContext(launchInRack.apply(rack), user.getCredentials()));
            } catch (IOException | YarnException | RuntimeException e) {
                onFailure.accept(e);
            }
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
        nodeManagers.stop();
    }
}
