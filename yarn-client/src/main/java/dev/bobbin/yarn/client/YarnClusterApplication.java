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
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.master.ApplicationSpec;
import dev.bobbin.yarn.master.ToClient;
import dev.bobbin.yarn.master.ToClient.Output;
import dev.bobbin.yarn.master.ToClient.ProgramEnded;
import dev.bobbin.yarn.master.ToClient.Receipt;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/**
 * Runs a program in cluster mode: packages, stages and submits it, shows its output, and ends as it ended.
 */
public final class YarnClusterApplication implements Application {
    /** The program did not succeed. The message says so, and its output has been shown. */
    public static final class UnsuccessfulException extends BobbinException {
        public final int exitCode;

        UnsuccessfulException(String message, int exitCode) {
            super(message);
            this.exitCode = exitCode;
        }
    }

    private static final String END_OF_JARS = "--";
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration DIAL_TIMEOUT = Duration.ofSeconds(5);

    /** The arguments that make it run this program: the main class, the jars, {@code --} and the program's own. */
    public static List<String> argumentsFor(Program program) {
        return Stream.of(List.of(program.mainClass()), program.jars(), List.of(END_OF_JARS), program.arguments())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void start(List<String> arguments, Map<String, String> given) {
        var settings = Settings.of(given);
        int endOfJars = arguments.indexOf(END_OF_JARS);
        var jars = arguments.subList(1, endOfJars).stream().map(Path::of).toList();
        try (var application = new YarnApplication(settings, DeployMode.CLUSTER, jars)) {
            var onSignal = new Thread(() -> application.abandon("The client was interrupted."), "bobbin-kill");
            Runtime.getRuntime().addShutdownHook(onSignal);
            var program = new Program(
                    arguments.getFirst(),
                    application.prepare().jars(),
                    arguments.subList(endOfJars + 1, arguments.size()));
            var secret = Secret.generate();
            application.submit(Optional.of(new ApplicationSpec.Host(program, secret)));
            var outcome = follow(application, secret, settings);
            if (outcome.kind() != Outcome.Kind.SUCCEEDED) {
                throw new UnsuccessfulException(Follower.describe(application.id(), outcome), outcome.exitCode());
            }
            Console.say(Follower.describe(application.id(), outcome));
        }
    }

    private static Outcome follow(YarnApplication application, Secret secret, Settings settings) {
        var follower = new Follower(application, POLL);
        var report = follower.awaitReport(running -> running.getRpcPort() > 0);
        if (Follower.isOver(report)) {
            return Follower.outcomeOf(report);
        }
        var told = attach(new Endpoint(hostOf(report), report.getRpcPort(), secret), application, settings);
        follower.hurry();
        var recorded = Follower.outcomeOf(follower.awaitEnd());
        if (told.isEmpty() && recorded.kind() != Outcome.Kind.KILLED) {
            Console.say(
                    "The output shown may be incomplete. All of it is in the logs of the application's first container.");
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
