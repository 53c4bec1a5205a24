package dev.bobbin.yarn.master;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Threads;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.net.Listener;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.JvmLaunch;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The process in an application's first container. */
public final class ApplicationMaster {
    private static final Duration DIAL_TIMEOUT = Duration.ofSeconds(5);

    private final ApplicationSpec spec;
    private final Settings settings;
    private final Negotiator negotiator;
    private final String host = requireNonNull(System.getenv("NM_HOST"), "Only YARN starts an ApplicationMaster");

    private ApplicationMaster(ApplicationSpec spec) {
        this.spec = spec;
        this.settings = Settings.of(spec.settings());
        this.negotiator = new Negotiator(
                spec.image(),
                settings,
                attempt(),
                Installation.containerLogs().map(logs -> logs.resolve(ExecutorIndex.LOG_NAME)));
    }

    /** Exiting without having unregistered tells YARN that the application failed. */
    public static void main(String[] args) {
        int status = 0;
        try {
            new ApplicationMaster(ApplicationSpec.CODEC.fromText(JvmLaunch.readInput())).run();
        } catch (IOException | YarnException | RuntimeException e) {
            Console.say("The ApplicationMaster has failed: " + e);
            status = 1;
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        // Hadoop's shutdown hook would only parse its configuration again.
        Runtime.getRuntime().halt(status);
    }

    // In both cases the driver's side starts first, and runs while Hadoop loads.
    private void run() throws IOException, YarnException {
        switch (spec.duty()) {
            case ApplicationSpec.Serve(var driver) -> {
                var served = Threads.fork("driver-link", () -> finishWith(() -> serve(driver)));
                var configuration = YarnSetup.configuration(settings);
                negotiator.run(configuration, host, -1);
                // A client that has said goodbye cleans up itself.
                if (!Threads.resultOf(served)) {
                    deleteStaging(configuration);
                }
            }
            case ApplicationSpec.Host(var secret, byte[] keytab) -> {
                var listener = Listener.open(host, 0, secret);
                var relay = new OutputRelay(settings);
                listener.handle(Role.ATTACHED_CLIENT, relay);
                negotiator.post(relay::registered);
                listener.handle(Role.DRIVER, socket -> new DriverLink(socket, settings).serve(negotiator));
                var order = new HostedProgram.Order(
                        listener.endpoint(), ProcessHandle.current().pid(), keytab);
                Threads.start("program", () -> finishWith(() -> relay.deliver(HostedProgram.run(order, settings))));
                var configuration = YarnSetup.configuration(settings);
                negotiator.run(configuration, host, listener.endpoint().port());
                if (!relay.awaitCleanUpByClient()) {
                    deleteStaging(configuration);
                }
            }
        }
    }

    /** The last but one part of this container's id. */
    private static int attempt() {
        var parts = requireNonNull(System.getenv("CONTAINER_ID")).split("_", -1);
        return Integer.parseInt(parts[parts.length - 2]);
    }

    /** Ends the application with the duty's outcome, and returns whether the duty was done. */
    private boolean finishWith(Callable<Outcome> duty) {
        try {
            negotiator.finish(duty.call());
            return true;
        } catch (Exception | Error e) {
            negotiator.finish(Outcome.failure(
                    e instanceof BobbinException
                            ? String.valueOf(e.getMessage())
                            : "The ApplicationMaster has failed: " + e));
            return false;
        }
    }

    private Outcome serve(Endpoint driver) {
        Socket socket;
        try {
            socket = driver.dial(Role.APPLICATION_MASTER, DIAL_TIMEOUT);
        } catch (IOException e) {
            throw new BobbinException(
                    "The cluster cannot reach the driver: %s %s. Set %s to an address of the client that the nodes can reach, or use --deploy-mode cluster."
                            .formatted(host, e.getMessage(), Keys.DRIVER_HOST.key()),
                    e);
        }
        try {
            return new DriverLink(socket, settings).serve(negotiator);
        } catch (IOException e) {
            throw new BobbinException("The driver at " + driver + " vanished without saying how its program ended.", e);
        }
    }

    private void deleteStaging(Configuration configuration) throws IOException {
        if (!spec.stagingUri().isEmpty()) {
            var staging = new org.apache.hadoop.fs.Path(URI.create(spec.stagingUri()));
            staging.getFileSystem(configuration).delete(staging, true);
        }
    }
}
