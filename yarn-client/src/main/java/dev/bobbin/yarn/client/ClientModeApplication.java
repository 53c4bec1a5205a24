package dev.bobbin.yarn.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.executor.ExecutorLaunch;
import dev.bobbin.yarn.master.ApplicationSpec;
import dev.bobbin.yarn.master.RemoteSupply;
import dev.bobbin.yarn.master.TokenRefresher;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * The application behind one driver in client mode. Closing the driver releases the executors but proves no success,
 * since it happens before an exception escapes. So if {@code bobbin submit} started the program, the application ends
 * when the program does, and as it did.
 */
final class ClientModeApplication implements ExecutorSupply {
    private static final String ENDED = "The YARN application has ended.";
    private static final Duration POLL = Duration.ofMillis(200);
    /** How long the end waits for a master, which may not even have started, to record the outcome. */
    private static final Duration FINISH_PATIENCE = Duration.ofSeconds(20);
    /** Those whose driver is closed. If the program goes on to start another, they have evidently done their work. */
    private static final Queue<ClientModeApplication> LINGERING = new ConcurrentLinkedQueue<>();

    /** The master, in a container or in this JVM. */
    interface MasterHandle {
        ExecutorSupply supply();

        boolean hasStarted();

        void finish(Outcome outcome);
    }

    private final YarnApplication application;
    private final SupplyClient driver;
    private final Follower follower;
    private final Thread watcher =
            Thread.ofPlatform().name("bobbin-follower").daemon().unstarted(this::watch);
    private volatile @Nullable MasterHandle master;
    private volatile @Nullable Thread refresher;
    private volatile boolean finishing;
    private volatile Outcome.@Nullable Kind recorded;

    private ClientModeApplication(YarnApplication application, SupplyClient driver) {
        this.application = application;
        this.driver = driver;
        this.follower = new Follower(application, POLL);
    }

    static ExecutorSupply start(Settings settings, List<Item> items, SupplyClient driver) {
        for (var earlier = LINGERING.poll(); earlier != null; earlier = LINGERING.poll()) {
            earlier.finish(Outcome.SUCCESS);
        }
        var started = new ClientModeApplication(
                new YarnApplication(settings, DeployMode.CLIENT, new Program("", items, List.of())), driver);
        Submission.current().ifPresent(submission -> submission.atEnd(started::finish));
        try {
            started.submit(settings);
            return started;
        } catch (IOException | YarnException | RuntimeException e) {
            started.application.abandon("The driver could not start: " + e);
            throw e instanceof BobbinException known
                    ? known
                    : new BobbinException("The driver could not start: " + e, e);
        }
    }

    @Override
    public void request(Demand demand) {
        supply().request(demand);
    }

    @Override
    public void release(int executor) {
        supply().release(executor);
    }

    @Override
    public void close() {
        supply().close();
        if (Submission.current().isPresent()) {
            LINGERING.add(this);
        } else {
            finish(Outcome.SUCCESS);
        }
    }

    private ExecutorSupply supply() {
        return requireNonNull(master).supply();
    }

    private void submit(Settings settings) throws IOException, YarnException {
        var listening = Threads.fork(
                "listen", () -> driver.listen(application.resourceManager().addressFacingCluster(), Login.isSecured()));
        var shipped = application.prepare();
        var image = shipped.image();
        driver.placed(shipped.placed());
        var listener = Threads.resultOf(listening);
        var launch = ExecutorLaunch.of(settings, listener.endpoint());
        boolean unmanaged = settings.get(YarnKeys.UNMANAGED_MASTER);
        if (unmanaged && UserGroupInformation.isSecurityEnabled()) {
            Console.say("Under Kerberos YARN gives an unmanaged master no token, so a managed one is used.");
            unmanaged = false;
        }
        if (unmanaged) {
            application.submit(Optional.empty());
            master = UnmanagedMaster.start(application, image, launch, driver, follower::hurry);
        } else {
            var remote = new RemoteSupply(launch, settings, driver);
            // The master may call only after the driver has closed, and must still hear how the program ended.
            listener.keepOpenFor(Role.APPLICATION_MASTER, socket -> {
                remote.serve(socket);
                follower.hurry();
            });
            application.submit(Optional.of(new ApplicationSpec.Serve(listener.endpoint())));
            master = new Managed(remote);
            if (settings.isGiven(YarnKeys.KEYTAB)) {
                refresher = TokenRefresher.start(UserGroupInformation::getLoginUser, settings, tokens -> {
                    remote.replaceTokens(tokens);
                    driver.replaceTokens(tokens);
                });
            }
        }
        watcher.start();
    }

    private void watch() {
        String reason;
        try {
            var outcome = Follower.outcomeOf(follower.awaitEnd());
            recorded = outcome.kind();
            reason = Follower.describe(application.id(), outcome);
        } catch (BobbinException e) {
            reason = String.valueOf(e.getMessage());
        }
        Optional.ofNullable(refresher).ifPresent(Thread::interrupt);
        if (!finishing) {
            application.close();
            var message = reason;
            finishing = true;
            Submission.current().ifPresent(submission -> submission.abort(message));
            driver.failed(message);
        }
    }

    private synchronized void finish(Outcome outcome) {
        if (finishing) {
            // If the application is what ended the program, jobs that its shutdown hooks wait for must end too.
            driver.failed(ENDED);
            return;
        }
        finishing = true;
        var handle = master;
        boolean submitted = application.isOpen();
        if (handle != null && (handle.hasStarted() || outcome.kind() != Outcome.Kind.KILLED)) {
            handle.finish(outcome);
            follower.hurry();
            Threads.join(watcher, FINISH_PATIENCE);
            if (!watcher.isAlive()) {
                application.close();
            }
        }
        application.abandon(
                outcome.reason().isEmpty()
                        ? "The program ended before YARN had started its master."
                        : outcome.reason());
        driver.failed(ENDED);
        if (submitted) {
            // Schedulers take the last id that they see for the application's.
            Console.say(application.id() + " " + requireNonNullElse(recorded, Outcome.Kind.KILLED) + ".");
        }
    }

    private record Managed(RemoteSupply supply) implements MasterHandle {
        @Override
        public boolean hasStarted() {
            return supply.wasEverConnected();
        }

        @Override
        public void finish(Outcome outcome) {
            supply.finish(outcome);
        }
    }
}
