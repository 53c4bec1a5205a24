package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.executor.JvmMemory;
import dev.bobbin.yarn.master.ApplicationSpec;
import dev.bobbin.yarn.master.ContainerSize;
import dev.bobbin.yarn.master.TokenRefresher;
import dev.bobbin.yarn.master.YarnSetup;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** One application, from the upload of its files until its end has been seen and its files are gone. */
final class YarnApplication implements AutoCloseable {
    /** Enough of the impatient client's tries to outlast a failover. */
    private static final int KILL_ATTEMPTS = 8;

    private static final Duration SWEEP_PATIENCE = Duration.ofSeconds(2);

    private final Settings settings;
    private final DeployMode mode;
    private final ResourceManager resourceManager;
    private final CompletableFuture<String> name = new CompletableFuture<>();
    private final Future<Staging> staging;
    private final Future<Shipment.Shipped> shipped;
    private volatile @Nullable ApplicationSubmissionContext context;
    private volatile Credentials tokens = new Credentials();

    // Guarded by `this`.
    private boolean submitted;
    private boolean closed;
    private @Nullable Thread sweeper;

    /** Starts the staging, which goes on beside the first call to the ResourceManager. In client mode only the items count. */
    YarnApplication(Settings settings, DeployMode mode, Program program) {
        this.settings = settings;
        this.mode = mode;
        requireValidNames(settings.under(Keys.EXECUTOR_ENVIRONMENT));
        requireValidNames(settings.under(Keys.MASTER_ENVIRONMENT));
        var shipment = new Shipment(settings);
        var configuration = Login.configuration(settings);
        shipment.requireJavaForTheNodes(configuration);
        staging = Threads.fork("staging", () -> new Staging(configuration, settings, name));
        shipped =
                Threads.fork("staging", () -> shipment.stage(Threads.resultOf(staging), program, mode, configuration));
        resourceManager = new ResourceManager(configuration);
    }

    /** Gets an id, checks the containers' sizes and the queue, and waits for the staging. */
    Shipment.Shipped prepare() {
        var created = resourceManager.call(YarnClient::createApplication);
        var limit = created.getNewApplicationResponse().getMaximumResourceCapability();
        var executor = JvmMemory.ofExecutor(settings);
        var _ = ContainerSize.ofExecutor(executor.heapMiB(), executor.overheadMiB(), settings.get(Keys.EXECUTOR_CORES))
                .within(limit);
        created.getApplicationSubmissionContext()
                .setResource(ContainerSize.ofMaster(settings, mode).within(limit));
        if (settings.isGiven(YarnKeys.QUEUE)) {
            var _ = Queues.require(resourceManager, settings);
        }
        context = created.getApplicationSubmissionContext();
        name.complete(id().toString());
        try {
            var result = Threads.resultOf(shipped);
            var fileSystems = TokenRefresher.fileSystems(settings);
            result.image()
                    .resources()
                    .forEach(resource -> fileSystems.add(
                            URI.create(resource.uri()).resolve("/").toString()));
            tokens = Login.tokensFor(fileSystems, configuration());
            if (Login.isSecured() && !settings.isGiven(YarnKeys.KEYTAB)) {
                Login.endOf(tokens)
                        .ifPresent(end -> Console.say("The application's tokens last until " + end
                                + ". To run longer, give --principal and --keytab."));
            }
            return result;
        } catch (IOException e) {
            throw new BobbinException(Staging.explain(e), e);
        }
    }

    /** Submits with a master that has this duty or, given none, with an unmanaged one. */
    synchronized void submit(Optional<ApplicationSpec.Duty> duty) {
        if (closed) {
            throw new BobbinException("The submission was interrupted.");
        }
        var submission = requireNonNull(context);
        try {
            var image = Threads.resultOf(shipped).image();
            var staged = Threads.resultOf(staging);
            describe(submission, staged.tag());
            submission.setUnmanagedAM(duty.isEmpty());
            submission.setAMContainerSpec(
                    duty.isEmpty()
                            ? ContainerLaunchContext.newInstance(null, null, null, null, null, image.acls())
                            : image.launchContext(
                                    new ApplicationSpec(
                                                    settings.without(Keys.lists())
                                                            .asMap(),
                                                    image,
                                                    staged.uriToDelete(),
                                                    duty.get())
                                            .launch(),
                                    tokens));
            // Before the call, which may take effect even if its answer is lost.
            submitted = true;
            yarn().submitApplication(submission);
            sweeper = Threads.start("sweep", new Sweep(staged, yarn(), id(), settings.get(YarnKeys.CACHE_LIFE))::run);
        } catch (IOException | YarnException e) {
            throw new BobbinException(
                    "YARN refused the application: "
                            + YarnSetup.reasonOf(e).replaceFirst("^Failed to submit \\S+ to YARN : ", ""),
                    e);
        }
        Console.say("Submitted " + id() + " to queue " + settings.get(YarnKeys.QUEUE) + ".");
    }

    ApplicationId id() {
        return requireNonNull(context).getApplicationId();
    }

    Settings settings() {
        return settings;
    }

    Configuration configuration() {
        return resourceManager.configuration();
    }

    ResourceManager resourceManager() {
        return resourceManager;
    }

    YarnClient yarn() {
        return resourceManager.yarn();
    }

    /** Whether YARN has it, and it is still being followed. */
    synchronized boolean isOpen() {
        return sweeper != null && !closed;
    }

    /** Kills the application if it is running, prevents its submission if that has not happened, and closes. */
    synchronized void abandon(String reason) {
        kill(reason);
        close();
    }

    /** Closes, and leaves the application its files. */
    synchronized void detach() {
        if (isOpen()) {
            withStaging(Staging::keep);
        }
        close();
    }

    synchronized void kill(String reason) {
        for (int attempt = 1; submitted && !closed; attempt++) {
            try {
                yarn().killApplication(id(), reason);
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
            Optional.ofNullable(sweeper).ifPresent(thread -> Threads.join(thread, SWEEP_PATIENCE));
            // No upload may start, or go on, after the files have been deleted.
            name.cancel(true);
            shipped.cancel(true);
            withStaging(Staging::close);
            resourceManager.close();
        }
    }

    private void describe(ApplicationSubmissionContext submission, String ownTag) {
        submission.setApplicationName(settings.find(Keys.APP_NAME).orElse("Bobbin"));
        submission.setApplicationType(settings.get(YarnKeys.APPLICATION_TYPE));
        submission.setApplicationTags(Stream.concat(settings.get(YarnKeys.TAGS).stream(), Stream.of(ownTag))
                .collect(toSet()));
        submission.setQueue(settings.get(YarnKeys.QUEUE));
        submission.setMaxAppAttempts(settings.get(YarnKeys.ATTEMPTS));
        settings.find(YarnKeys.ATTEMPTS_INTERVAL)
                .ifPresent(interval -> submission.setAttemptFailuresValidityInterval(interval.toMillis()));
        settings.find(YarnKeys.PRIORITY).map(Priority::newInstance).ifPresent(submission::setPriority);
        settings.find(YarnKeys.MASTER_LABEL).ifPresent(label -> {
            var request =
                    ResourceRequest.newInstance(Priority.newInstance(0), "*", submission.getResource(), 1, true, label);
            submission.setAMContainerResourceRequests(List.of(request));
        });
    }

    private void withStaging(Consumer<Staging> action) {
        try {
            action.accept(Threads.resultOf(staging));
        } catch (IOException | RuntimeException _) {
            // The file system was never reached, and prepare has said so.
        }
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
