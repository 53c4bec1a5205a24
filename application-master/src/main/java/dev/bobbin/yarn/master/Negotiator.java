package dev.bobbin.yarn.master;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.common.Mailbox;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.ExecutorLaunch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * Talks to the ResourceManager, from registration to unregistration, in the master or, if that is unmanaged, in the
 * client. It drives the heartbeat itself, because Hadoop's loop sleeps out its interval whatever is waiting.
 */
public final class Negotiator {
    private static final Duration WHILE_WAITING = Duration.ofMillis(10);
    private static final Duration OTHERWISE = Duration.ofMillis(100);
    private static final int LONGEST_DIAGNOSTICS = 8000;

    /** Each attempt's executors have numbers of their own, since in client mode one driver sees them all. */
    private static final int EXECUTORS_PER_ATTEMPT = 1_000_000;

    private final ContainerImage image;
    private final Settings settings;
    private final Optional<Path> index;
    private final int attempt;
    private final Mailbox<Runnable> mailbox = new Mailbox<>();
    private final AtomicLong lastPool = new AtomicLong();

    // Owned by the thread that runs it.
    private final Map<Long, ExecutorPool> pools = new HashMap<>();
    private final Backoff backoff = new Backoff();
    private Set<String> excludedHosts = Set.of();
    private @Nullable Session session;
    private @Nullable Outcome outcome;

    private record Session(
            Configuration configuration,
            AMRMClient<ContainerRequest> resourceManager,
            ContainerLauncher launcher,
            Resource largestContainer) {}

    /** Pools may be opened, and the end announced, before {@link #run} has registered. */
    public Negotiator(ContainerImage image, Settings settings, int attempt, Optional<Path> index) {
        this.settings = settings;
        this.index = index;
        this.attempt = attempt;
        this.image = image;
    }

    public ExecutorSupply openPool(ExecutorLaunch launch, SupplyEvents events) {
        var pool = new ExecutorPool(lastPool.incrementAndGet(), this, launch, events);
        post(() -> pools.put(pool.id, pool));
        return pool;
    }

    /** Ends the application. The first outcome counts. */
    public void finish(Outcome ending) {
        post(() -> outcome = requireNonNullElse(outcome, ending));
    }

    /** Registers under the given address, negotiates until {@link #finish} is called, and unregisters. */
    public void run(Configuration configuration, String host, int port) throws IOException, YarnException {
        // The default cache is shared by the whole JVM, which may have several applications.
        var tokens = new NMTokenCache();
        try (var resourceManager = AMRMClient.createAMRMClient();
                var launcher = new ContainerLauncher(configuration, tokens, image)) {
            resourceManager.setNMTokenCache(tokens);
            resourceManager.init(configuration);
            resourceManager.start();
            var registration = resourceManager.registerApplicationMaster(host, port, "");
            session =
                    new Session(configuration, resourceManager, launcher, registration.getMaximumResourceCapability());
            var ending = negotiate();
            var diagnostics =
                    ending.reason().substring(0, Math.min(ending.reason().length(), LONGEST_DIAGNOSTICS));
            resourceManager.unregisterApplicationMaster(
                    FinalApplicationStatus.valueOf(ending.kind().name()), diagnostics, "");
        } finally {
            mailbox.close();
        }
    }

    /** Runs something on the negotiator's thread, once it has registered. */
    void post(Runnable change) {
        mailbox.put(change);
    }

    void forget(ExecutorPool pool) {
        pools.remove(pool.id);
    }

    Settings settings() {
        return settings;
    }

    Optional<Path> index() {
        return index;
    }

    /** The number after which a pool's executors start. */
    int numbering() {
        return (attempt - 1) * EXECUTORS_PER_ATTEMPT;
    }

    Configuration configuration() {
        return requireNonNull(session).configuration();
    }

    AMRMClient<ContainerRequest> resourceManager() {
        return requireNonNull(session).resourceManager();
    }

    ContainerLauncher launcher() {
        return requireNonNull(session).launcher();
    }

    Resource largestContainer() {
        return requireNonNull(session).largestContainer();
    }

    private Outcome negotiate() throws IOException, YarnException {
        for (long pause = 0; ; ) {
            for (var change : requireNonNull(mailbox.take(pause))) {
                change.run();
                backoff.reset();
            }
            if (outcome != null) {
                return outcome;
            }
            pools.values().forEach(ExecutorPool::updateAsks);
            updateExcludedHosts();
            boolean waiting = pools.values().stream().anyMatch(pool -> pool.ledger.isWaiting());
            // After a loss, the replacement is asked for at once.
            pause = heartbeat() ? 0 : backoff.nextPauseNanos(waiting ? WHILE_WAITING : OTHERWISE);
        }
    }

    /** Returns whether an executor has ended. */
    private boolean heartbeat() throws IOException, YarnException {
        AllocateResponse response;
        try {
            response = resourceManager().allocate(0.5f);
        } catch (InvalidResourceRequestException e) {
            // Such as a label that the cluster lacks. It would be sent again, and refused again.
            finish(Outcome.failure("YARN refuses the request for executors: " + YarnSetup.reasonOf(e)));
            return false;
        }
        for (var container : response.getAllocatedContainers()) {
            var pool = pools.get(container.getAllocationRequestId());
            if (pool == null || !pool.accept(container)) {
                resourceManager().releaseAssignedContainer(container.getId());
            }
            backoff.reset();
        }
        pools.values().forEach(pool -> pool.explainShortage(response));
        boolean lost = false;
        for (var status : response.getCompletedContainersStatuses()) {
            for (var pool : pools.values()) {
                lost |= pool.completed(
                        status.getContainerId().toString(),
                        status.getExitStatus(),
                        requireNonNullElse(status.getDiagnostics(), ""));
            }
        }
        if (lost) {
            backoff.reset();
        }
        return lost;
    }

    private void updateExcludedHosts() {
        var wanted = new HashSet<String>();
        pools.values().forEach(pool -> wanted.addAll(pool.ledger.demand().excludedHosts()));
        if (!wanted.equals(excludedHosts)) {
            var pardoned = excludedHosts.stream()
                    .filter(host -> !wanted.contains(host))
                    .toList();
            resourceManager().updateBlacklist(List.copyOf(wanted), pardoned);
            excludedHosts = wanted;
        }
    }
}
