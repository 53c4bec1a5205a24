package dev.bobbin.yarn.client;

import dev.bobbin.Application;
import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Protections;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.yarn.master.ApplicationSpec;
import dev.bobbin.yarn.master.ToClient;
import dev.bobbin.yarn.master.ToClient.Output;
import dev.bobbin.yarn.master.ToClient.ProgramEnded;
import dev.bobbin.yarn.master.ToClient.Receipt;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Runs a program in cluster mode: packages, stages and submits it, shows its output, and ends as it ended. */
public final class YarnClusterApplication implements Application {
    /** The program did not succeed. The message says so, and its output has been shown. */
    public static final class UnsuccessfulException extends BobbinException {
        public final int exitCode;

        UnsuccessfulException(String message, int exitCode) {
            super(message);
            this.exitCode = exitCode;
        }
    }

    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration DIAL_TIMEOUT = Duration.ofSeconds(5);
    private static final int HUNG_UP = 128 + 1;

    /** The arguments that make it run this program. */
    public static List<String> argumentsFor(Program program) {
        return List.of(Program.codec().toText(program));
    }

    @Override
    public void start(List<String> arguments, Map<String, String> given) {
        var settings = Settings.of(given);
        try (var application = new YarnApplication(
                settings, DeployMode.CLUSTER, Program.codec().fromText(arguments.getFirst()))) {
            var signalled = new AtomicBoolean();
            Submission.current()
                    .ifPresent(submission -> submission.atEnd(ending -> {
                        signalled.set(true);
                        onSignal(application, ending);
                    }));
            try {
                run(application, settings);
            } catch (RuntimeException e) {
                // The JVM is exiting, and the hook has the last word.
                if (!signalled.get()) {
                    throw e;
                }
            }
        }
    }

    private static void run(YarnApplication application, Settings settings) {
        var _ = application.prepare();
        var secret = Secret.generate(Login.isSecured() || Protections.asksForTls(settings));
        application.submit(Optional.of(new ApplicationSpec.Host(secret, Login.keytab(settings))));
        if (!settings.get(YarnKeys.WAIT)) {
            application.detach();
            System.out.println(application.id());
            return;
        }
        var outcome = follow(application, secret, settings);
        if (outcome.kind() != Outcome.Kind.SUCCEEDED) {
            throw new UnsuccessfulException(Follower.describe(application.id(), outcome), outcome.exitCode());
        }
        Console.say(Follower.describe(application.id(), outcome));
    }

    private static void onSignal(YarnApplication application, Outcome ending) {
        synchronized (application) {
            boolean running = application.isOpen();
            boolean detaches = running && ending.exitCode() == HUNG_UP;
            if (detaches) {
                application.detach();
            } else {
                application.abandon("The client was interrupted.");
            }
            if (running) {
                Console.say(
                        detaches
                                ? "Detached from " + application.id() + ", which runs on."
                                : application.id() + " KILLED. The client was interrupted.");
            }
        }
    }

    private static Outcome follow(YarnApplication application, Secret secret, Settings settings) {
        var follower = new Follower(application, POLL);
        var report = follower.awaitReport(running -> running.getRpcPort() > 0);
        if (Follower.isOver(report)) {
            return Follower.outcomeOf(report);
        }
        Optional<Outcome> told = Optional.empty();
        while (!Follower.isOver(report)) {
            var attempt = report.getCurrentApplicationAttemptId();
            told = attach(new Endpoint(hostOf(report), report.getRpcPort(), secret), application, settings);
            follower.hurry();
            report = follower.awaitReport(
                    next -> next.getRpcPort() > 0 && !attempt.equals(next.getCurrentApplicationAttemptId()));
            if (!Follower.isOver(report)) {
                Console.say("The ApplicationMaster was lost, so the program starts again (" + YarnKeys.ATTEMPTS.key()
                        + ").");
            }
        }
        var recorded = Follower.outcomeOf(report);
        if (told.isEmpty() && recorded.kind() != Outcome.Kind.KILLED && application.isOpen()) {
            Console.say("The output shown may be incomplete. `bobbin logs` has all of it.");
        }
        // YARN's record decides. The master's word adds the exit code, and its stack trace has been shown already.
        return told.filter(outcome -> outcome.kind() == recorded.kind())
                .map(outcome -> new Outcome(
                        outcome.kind(),
                        outcome.exitCode(),
                        outcome.reason().lines().findFirst().orElse("")))
                .orElse(recorded);
    }

    /** The report may give the host as name/address. */
    private static String hostOf(ApplicationReport report) {
        return report.getHost().substring(report.getHost().indexOf('/') + 1);
    }

    private static Optional<Outcome> attach(Endpoint master, YarnApplication application, Settings settings) {
        Socket socket;
        try {
            socket = master.dial(Role.ATTACHED_CLIENT, DIAL_TIMEOUT);
        } catch (IOException e) {
            Console.say("Cannot follow the program's output: this machine " + e.getMessage() + ".");
            return Optional.empty();
        }
        try (var connection =
                new Connection<>(socket, ToClient.class, Receipt.class, settings.get(Keys.NETWORK_TIMEOUT))) {
            while (true) {
                switch (connection.receive()) {
                    case Output(boolean stderr, byte[] bytes) -> {
                        var stream = stderr ? System.err : System.out;
                        stream.writeBytes(bytes);
                        stream.flush();
                        connection.send(new Receipt());
                    }
                    case ProgramEnded(var outcome) -> {
                        application.deleteStagedFiles();
                        connection.send(new Receipt());
                        return Optional.of(outcome);
                    }
                }
            }
        } catch (IOException _) {
            // YARN will say what became of the master.
            return Optional.empty();
        }
    }
}
