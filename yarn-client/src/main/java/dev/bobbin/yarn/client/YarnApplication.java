package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.JvmMemory;
import dev.bobbin.yarn.master.ApplicationSpec;
import dev.bobbin.yarn.master.ContainerImage;
import dev.bobbin.yarn.master.ContainerSize;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.IOException;
import java.net.DatagramSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** One application, from the upload of its files until its end has been seen and its files are gone. */
final class YarnApplication implements AutoCloseable {
    /** Short enough that a wrong address is reported in seconds. Hadoop's defaults take twenty minutes. */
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

    /** Enough of the impatient client's tries to outlast a failover. */
    private static final int KILL_ATTEMPTS = 8;

    private final Settings settings;
    private final DeployMode mode;
    private final Configuration configuration;
    private final YarnClient yarn = YarnClient.createYarnClient();
    private final CompletableFuture<String> name = new CompletableFuture<>();
    private final Future<Staging> staging;
    private final Future<ContainerImage> image;

    private volatile @Nullable ApplicationSubmissionContext context;
    // Guarded by `this`.
    private boolean submitted;
    private boolean closed;

    /** Starts the staging, which goes on beside the first call to the ResourceManager. */
    YarnApplication(Settings settings, DeployMode mode, List<Path> jars) {
        this.settings = settings;
        this.mode = mode;
        requireValidNames(settings.under(Keys.EXECUTOR_ENVIRONMENT));
        requireValidNames(settings.under(Keys.MASTER_ENVIRONMENT));
        var shipment = new Shipment(settings);
        configuration = YarnSetup.configuration(settings);
        shipment.requireJavaForTheNodes(configuration);
        staging = Threads.fork("staging", () -> new Staging(configuration, settings, name));
        image = Threads.fork("staging", () -> shipment.stage(Threads.resultOf(staging), jars, mode, configuration));
    }

    /** Gets an id, checks the containers' sizes, and waits for the staging. */
    ContainerImage prepare() {
        try {
            var impatient = new Configuration(configuration);
            IMPATIENT.forEach(impatient::set);
            yarn.init(impatient);
            yarn.start();
            var created = yarn.createApplication();
            var limit = created.getNewApplicationResponse().getMaximumResourceCapability();
            var executor = JvmMemory.ofExecutor(settings);
            var _ = ContainerSize.ofExecutor(
                            executor.heapMiB(), executor.overheadMiB(), settings.get(Keys.EXECUTOR_CORES))
                    .within(limit);
            created.getApplicationSubmissionContext()
                    .setResource(ContainerSize.ofMaster(settings, mode).within(limit));
            context = created.getApplicationSubmissionContext();
        } catch (IOException | YarnException e) {
            throw new BobbinException(
                    "The ResourceManager at %s does not answer (%s). Check that it is running, and that HADOOP_CONF_DIR is this cluster's."
                            .formatted(
                                    String.join(" or ", resourceManagers()),
                                    YarnSetup.reasonOf(requireNonNullElse(e.getCause(), e))),
                    e);
        }
        name.complete(id().toString());
        try {
            return Threads.resultOf(image);
        } catch (IOException e) {
            throw new BobbinException(
                    "Cannot stage the application's files: %s. To stage elsewhere, set %s."
                            .formatted(YarnSetup.reasonOf(e), Keys.STAGING_DIRECTORY.key()),
                    e);
        }
    }

    /** Submits with a master that has this duty or, given none, with an unmanaged one. */
    synchronized void submit(Optional<ApplicationSpec.Duty> duty) {
        if (closed) {
            throw new BobbinException("The submission was interrupted.");
        }
        var submission = requireNonNull(context);
        submission.setApplicationName(settings.find(Keys.APP_NAME).orElse("Bobbin"));
        submission.setApplicationType("BOBBIN");
        submission.setQueue(settings.get(Keys.QUEUE));
        // A second attempt would run the program a second time.
        submission.setMaxAppAttempts(1);
        submission.setUnmanagedAM(duty.isEmpty());
        try {
            var staged = Threads.resultOf(image);
            submission.setAMContainerSpec(
                    duty.isEmpty()
                            ? ContainerLaunchContext.newInstance(null, null, null, null, null, Map.of())
                            : staged.launchContext(new ApplicationSpec(
                                            settings.asMap(),
                                            staged,
                                            Threads.resultOf(staging).uriToDelete(),
                                            duty.get())
                                    .launch()));
            // Before the call, which may take effect even if its answer is lost.
            submitted = true;
            yarn.submitApplication(submission);
        } catch (IOException | YarnException e) {
            throw new BobbinException(
                    "YARN refused the application: "
                            + YarnSetup.reasonOf(e).replaceFirst("^Failed to submit \\S+ to YARN : ", ""),
                    e);
        }
        Console.say("Submitted " + id() + " to queue " + settings.get(Keys.QUEUE) + ".");
    }

    ApplicationId id() {
        return requireNonNull(context).getApplicationId();
    }

    Configuration configuration() {
        return configuration;
    }

    YarnClient yarn() {
        return yarn;
    }

    /** The address of this machine on the way to the ResourceManager. No packet is sent to find it. */
    String addressFacingCluster() throws IOException {
        try (var probe = new DatagramSocket()) {
            probe.connect(org.apache.hadoop.net.NetUtils.createSocketAddr(
                    resourceManagers().getFirst(), YarnConfiguration.DEFAULT_RM_PORT));
            return probe.getLocalAddress().getHostAddress();
        }
    }

    /** Kills the application if it is running, prevents its submission if that has not happened, and closes. */
    synchronized void abandon(String reason) {
        kill(reason);
        close();
    }

    synchronized void kill(String reason) {
        for (int attempt = 1; submitted && !closed; attempt++) {
            try {
                yarn.killApplication(id(), reason);
                return;
            } catch (ApplicationNotFoundException _) {
                return;
            } catch (IOException | YarnException e) {
                if (attempt == KILL_ATTEMPTS) {
                    Console.say("Could not kill " + id() + ": " + YarnSetup.reasonOf(e));
                    return;
                }
            }
        }
    }

    void deleteStagedFiles() {
        withStaging(Staging::delete);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            // No upload may start, or go on, after the files have been deleted.
            name.cancel(true);
            image.cancel(true);
            withStaging(Staging::close);
            yarn.stop();
        }
    }

    private void withStaging(Consumer<Staging> action) {
        try {
            action.accept(Threads.resultOf(staging));
        } catch (IOException | RuntimeException _) {
            // The file system was never reached, and prepare has said so.
        }
    }

    private List<String> resourceManagers() {
        if (!HAUtil.isHAEnabled(configuration)) {
            return List.of(configuration.getTrimmed(YarnConfiguration.RM_ADDRESS));
        }
        return HAUtil.getRMHAIds(configuration).stream()
                .map(id -> configuration.get(
                        YarnConfiguration.RM_ADDRESS + "." + id,
                        configuration.get(YarnConfiguration.RM_HOSTNAME + "." + id)))
                .toList();
    }

    private static void requireValidNames(Map<String, String> environment) {
        for (var variable : environment.keySet()) {
            if (!variable.matches("[A-Za-z_]\\w*")) {
                throw new BobbinException("'" + variable
                        + "' cannot be the name of an environment variable. Use letters, digits and underscores.");
            }
        }
    }
}
