package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Threads;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.IOException;
import java.net.DatagramSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** A client of the ResourceManager that says within seconds when that does not answer. */
public final class ResourceManager implements AutoCloseable {
    /** Hadoop's defaults take twenty minutes. */
    private static final Map<String, String> IMPATIENT = Map.of(
            YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS,
            "4000",
            YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS,
            "2000",
            "ipc.client.connect.max.retries",
            "0",
            "ipc.client.connect.max.retries.on.timeouts",
            "0",
            "ipc.client.connect.timeout",
            "2000",
            YarnConfiguration.YARN_CLIENT_APPLICATION_CLIENT_PROTOCOL_POLL_INTERVAL_MS,
            "5");

    /** For one that takes the connection and then says nothing. */
    private static final Duration FIRST_ANSWER = Duration.ofSeconds(8);

    /** One call. */
    public interface Call<T extends @Nullable Object> {
        T on(YarnClient yarn) throws IOException, YarnException;
    }

    private final Configuration configuration;
    private final YarnClient yarn = YarnClient.createYarnClient();
    private volatile boolean answered;

    ResourceManager(Configuration configuration) {
        this.configuration = configuration;
        var impatient = new Configuration(configuration);
        IMPATIENT.forEach(impatient::set);
        yarn.init(impatient);
        yarn.start();
    }

    /** Logs in, and finds the cluster that {@code HADOOP_CONF_DIR} describes. */
    public static ResourceManager of(Settings settings) {
        var _ = SiteFiles.directory();
        return new ResourceManager(Login.configuration(settings));
    }

    public Configuration configuration() {
        return configuration;
    }

    /** Makes the call, and throws {@link BobbinException} if it fails. */
    public <T extends @Nullable Object> T call(Call<T> call) {
        try {
            T result = answered
                    ? call.on(yarn)
                    : Threads.<T>fork("first-call", () -> call.on(yarn))
                            .get(FIRST_ANSWER.toMillis(), TimeUnit.MILLISECONDS);
            answered = true;
            return result;
        } catch (IOException | YarnException | ExecutionException | TimeoutException | InterruptedException e) {
            throw explain(e instanceof ExecutionException ? requireNonNull(e.getCause()) : e);
        }
    }

    public String address() {
        return String.join(" or ", addresses());
    }

    YarnClient yarn() {
        return yarn;
    }

    /** The address of this machine on the way to the ResourceManager. No packet is sent to find it. */
    String addressFacingCluster() throws IOException {
        try (var probe = new DatagramSocket()) {
            probe.connect(NetUtils.createSocketAddr(addresses().getFirst(), YarnConfiguration.DEFAULT_RM_PORT));
            return probe.getLocalAddress().getHostAddress();
        }
    }

    @Override
    public void close() {
        yarn.stop();
    }

    private BobbinException explain(Throwable failure) {
        var reason = failure instanceof TimeoutException
                ? "nothing came in " + FIRST_ANSWER.toSeconds() + " s"
                : YarnSetup.reasonOf(requireNonNullElse(failure.getCause(), failure));
        return switch (failure) {
            case BobbinException known -> known;
            case ApplicationNotFoundException _ ->
                new BobbinException(
                        "The ResourceManager at " + address()
                                + " knows no such application. `bobbin list` shows those that it does.",
                        failure);
            case YarnException _ -> new BobbinException("YARN refuses: " + reason, failure);
            default ->
                new BobbinException(
                        Login.explain(reason)
                                .orElse(
                                        "The ResourceManager at %s does not answer (%s). Check that it is running, and that HADOOP_CONF_DIR is this cluster's."
                                                .formatted(address(), reason)),
                        failure);
        };
    }

    private List<String> addresses() {
        if (!HAUtil.isHAEnabled(configuration)) {
            return List.of(configuration.getTrimmed(YarnConfiguration.RM_ADDRESS));
        }
        return HAUtil.getRMHAIds(configuration).stream()
                .map(id -> configuration.get(
                        YarnConfiguration.RM_ADDRESS + "." + id,
                        configuration.get(YarnConfiguration.RM_HOSTNAME + "." + id)))
                .toList();
    }
}
