package dev.bobbin.cli.submit;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.configure.Configured;
import dev.bobbin.cli.configure.Flags;
import dev.bobbin.cli.manage.ManageCommands;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Refusal;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Protections;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.engine.file.Installer;
import dev.bobbin.executor.JvmOptions;
import dev.bobbin.executor.JvmSetup;
import dev.bobbin.yarn.client.Login;
import dev.bobbin.yarn.client.YarnClientMode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Checks all that can be checked on this machine, and then starts the plan's child. */
public final class SubmitCommand {
    private static final int NO_ARGUMENTS = 255;

    /** A child that is ready to start. */
    public static final class Launch {
        private final Submission submission;
        private final boolean isUsersProgram;

        private Launch(SubmitPlan plan, Scratch scratch) throws IOException {
            submission = new Submission(
                    plan.child(), Installer.install(plan.child().items(), scratch, false), plan.settings());
            isUsersProgram = plan.runsProgramHere();
        }

        /**
         * Bobbin's own failures go to {@code onFailure}. What the user's program throws escapes.
         *
         * @param afterwards runs as the JVM exits, once the application has ended
         */
        public void run(Consumer<BobbinException> onFailure, Runnable afterwards) throws Exception {
            var thrown = new AtomicReference<Outcome>(Outcome.SUCCESS);
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(
                            () -> {
                                submission.ended(ExitWatch.outcome().orElseGet(() -> requireNonNull(thrown.get())));
                                afterwards.run();
                            },
                            "bobbin-program-end"));
            try {
                submission.run(exception -> thrown.set(Outcome.ofException(exception)));
            } catch (BobbinException e) {
                if (isUsersProgram && !(e instanceof Refusal)) {
                    throw e;
                }
                onFailure.accept(e);
            }
        }
    }

    private SubmitCommand() {}

    /** Returns nothing if there is nothing to start. */
    public static Optional<Launch> prepare(List<String> commandLine) throws IOException {
        var arguments = SubmitArguments.parse(commandLine).orElse(null);
        if (arguments == null || answeredWithoutProgram(arguments, commandLine.isEmpty())) {
            return Optional.empty();
        }
        return prepare(arguments, Configured.of(Flags.givenIn(arguments.parsed()), System.getenv()), commandLine);
    }

    /** The same, for a command that submits a program of Bobbin's own. Its specification is told whether to show all options. */
    public static Optional<Launch> prepare(
            List<String> commandLine,
            Function<Boolean, CommandLine.Model.CommandSpec> spec,
            BiFunction<CommandLine.ParseResult, Settings, BuiltIn> program)
            throws IOException {
        var parsed = Arguments.parse(spec.apply(false), commandLine).orElse(null);
        if (parsed != null && parsed.hasMatchedOption("--help-all")) {
            new CommandLine(spec.apply(true)).usage(System.out);
        } else if (parsed != null) {
            var configured = Configured.of(Flags.givenIn(parsed), System.getenv());
            return prepare(
                    new SubmitArguments(parsed, Optional.of(program.apply(parsed, configured.settings()))),
                    configured,
                    commandLine);
        }
        return Optional.empty();
    }

    private static Optional<Launch> prepare(SubmitArguments arguments, Configured configured, List<String> commandLine)
            throws IOException {
        boolean named = arguments.builtIn().isEmpty() || configured.settings().isGiven(Keys.APP_NAME);
        var settings = named
                ? configured.settings()
                : configured.settings().with(Keys.APP_NAME, "bobbin " + arguments.command());
        var master = Master.of(settings);
        boolean dry = arguments.has("--dry-run");
        check(arguments, configured, master);
        var driverJvm = new DriverJvm(settings, master);
        if (!dry && driverJvm.differsFromThisOne()) {
            driverJvm.replaceThisOne(arguments.command(), commandLine);
        }
        sayWhatHasNoEffect(arguments, configured, master);
        if (!dry && Login.isAskedFor(settings)) {
            var _ = Login.configuration(settings);
        } else if (!dry && master instanceof Master.Yarn && (master.isClusterMode() || !arguments.isScript())) {
            YarnClientMode.preload(settings);
        }

        var scratch = Scratch.inTemporaryDirectory();
        var program = new ProgramFinder(arguments, settings, master, scratch).find(dry);
        var plan = SubmitPlan.of(program, settings);
        if (dry) {
            plan.describe(program).forEach(System.out::println);
            configured.describe(plan.settings()).forEach(line -> System.out.println("Setting: " + line));
            return Optional.empty();
        }
        if (arguments.has("--verbose")) {
            configured.describe(plan.settings()).forEach(Console::say);
        }
        return Optional.of(new Launch(plan, scratch));
    }

    private static boolean answeredWithoutProgram(SubmitArguments arguments, boolean isEmpty) throws IOException {
        if (isEmpty || arguments.has("--usage-error")) {
            new CommandLine(SubmitArguments.spec(false)).usage(System.err);
            System.exit(isEmpty ? NO_ARGUMENTS : 1);
        } else if (arguments.has("--help-all")) {
            new CommandLine(SubmitArguments.spec(true)).usage(System.out);
        } else if (arguments.has("--version")) {
            System.out.println("Bobbin " + Installation.version());
        } else if (arguments.has("--kill") && arguments.has("--status")) {
            throw new BobbinException("Give --kill or --status, and not both.");
        } else if (arguments.has("--kill") || arguments.has("--status")) {
            var ids = List.of(arguments
                    .value("--kill")
                    .or(() -> arguments.value("--status"))
                    .orElse(""));
            ManageCommands.describe(ids, arguments.has("--kill"), false, arguments.parsed());
        } else {
            return false;
        }
        return true;
    }

    private static void check(SubmitArguments arguments, Configured configured, Master master) {
        var settings = configured.settings();
        if (arguments.has("--remote")) {
            throw new BobbinException("--remote is for Spark Connect, which Bobbin does not speak. Give --master.");
        }
        if (arguments.has("--detach") && !master.isClusterMode()) {
            throw new BobbinException(
                    "--detach needs --master yarn --deploy-mode cluster, since the driver otherwise runs in this process.");
        }
        var _ = arguments.resource();
        Protections.require(settings);
        if (DriverJvm.isRestarted()) {
            return;
        }
        var _ = JvmSetup.ofDriver(settings).options();
        var _ = JvmSetup.ofExecutor(settings).options();
        // Those of the site have been tried already.
        Stream.of(
                        Keys.DRIVER_DEFAULT_JAVA_OPTIONS,
                        Keys.DRIVER_JAVA_OPTIONS,
                        Keys.EXECUTOR_DEFAULT_JAVA_OPTIONS,
                        Keys.EXECUTOR_JAVA_OPTIONS,
                        YarnKeys.MASTER_JAVA_OPTIONS)
                .filter(options -> !configured.isFromSite(options))
                .forEach(options -> JvmOptions.require(settings, options));
    }

    private static void sayWhatHasNoEffect(SubmitArguments arguments, Configured configured, Master master) {
        var idle = arguments.idleFlags(master);
        if (!idle.isEmpty()) {
            Console.say("No effect on this program with master %s in %s mode: %s."
                    .formatted(
                            configured.settings().get(Keys.MASTER),
                            master.isClusterMode() ? "cluster" : "client",
                            String.join(", ", idle)));
        }
        for (var flag : Flags.ALL) {
            if (flag.label().equals("LIST")
                    && arguments.has(flag.name())
                    && arguments
                                    .parsed()
                                    .matchedOption(flag.name())
                                    .originalStringValues()
                                    .size()
                            > 1) {
                Console.say("Only the last " + flag.name() + " counts. Separate several entries with commas.");
            }
        }
        if (!configured.leftOut().isEmpty()) {
            Console.say("Left out of spark-defaults.conf: " + String.join(", ", configured.leftOut()) + ".");
        }
        if (!configured.foreignKeys().isEmpty()) {
            Console.say("Not used by Bobbin: " + String.join(", ", configured.foreignKeys()) + ".");
        }
    }
}
