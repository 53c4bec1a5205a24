package dev.bobbin.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.Application;
import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.submit.BuiltIn;
import dev.bobbin.cli.submit.SubmitArguments;
import dev.bobbin.cli.submit.SubmitCommand;
import dev.bobbin.common.Console;
import dev.bobbin.common.Threads;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Model.CommandSpec;

/** {@code bobbin shell}. The driver and the compiler start side by side, behind the first prompt. */
public final class Shell implements Application {
    public static CommandSpec spec(boolean showAll) {
        var spec = Arguments.command(
                "shell",
                "[OPTION...]",
                "An interactive Java session with `bobbin` ready. If stdin is not a terminal, it runs that.");
        spec.usageMessage()
                .footer("Examples:", "  bobbin shell --master yarn --num-executors 8", "  bobbin shell < report.jsh");
        return SubmitArguments.withSubmitFlags(spec, showAll);
    }

    public static Optional<SubmitCommand.Launch> prepare(List<String> commandLine) throws IOException {
        return SubmitCommand.prepare(commandLine, Shell::spec, (parsed, settings) -> {
            if (!Arguments.wordsOf(parsed).isEmpty()) {
                throw new BobbinException(
                        "`bobbin shell` takes only options. To run a file, give it as stdin, or use /open.");
            }
            if (Master.of(settings).isClusterMode()) {
                throw new BobbinException("The shell runs on this machine. Give --deploy-mode client.");
            }
            return new BuiltIn("shell", Shell.class, List.of(), List.of());
        });
    }

    @Override
    @SuppressWarnings("SystemConsoleNull") // Java 25 gives null again when there is no terminal.
    public void start(List<String> arguments, Map<String, String> given) throws IOException {
        Thread.currentThread().setName("bobbin-shell");
        var submission = Submission.current().orElseThrow();
        var console = System.console();
        boolean interactive = console != null && console.isTerminal();
        var applicationLost = interactive ? submission.outliveApplication() : new AtomicBoolean();
        var bobbin = inBackground(() -> Bobbin.start(defaults(submission.settings())));
        var script = inBackground(() -> new Script(new Evaluator(submission.loader(), bobbin, interactive), bobbin));
        boolean well = true;
        if (interactive) {
            new Prompt(script, bobbin).run();
        } else {
            try {
                well = script.join().run(new BufferedReader(new InputStreamReader(System.in, UTF_8.newDecoder())));
            } catch (CharacterCodingException _) {
                Console.say("The input is not UTF-8 text. Save it in that encoding.");
                well = false;
            }
        }
        bobbin.join().close();
        System.exit(well && !applicationLost.get() ? 0 : 1);
    }

    /** A session is mostly idle, so unless told otherwise it keeps its executors only while it uses them. */
    private static Map<String, String> defaults(Settings given) {
        var defaults = new HashMap<Setting<?>, String>(Map.of(Keys.FORWARD_OUTPUT, "true"));
        if (Master.of(given) instanceof Master.Yarn && !given.isGiven(Keys.DYNAMIC)) {
            var executors = Integer.toString(given.get(Keys.EXECUTORS));
            defaults.putAll(Map.of(
                    Keys.DYNAMIC,
                    "true",
                    Keys.INITIAL_EXECUTORS,
                    executors,
                    Keys.MAX_EXECUTORS,
                    executors,
                    Keys.BACKLOG_TIMEOUT,
                    "100ms",
                    Keys.CACHE_TIMEOUT,
                    "1h"));
        }
        defaults.keySet().removeIf(given::isGiven);
        return defaults.entrySet().stream()
                .collect(toMap(setting -> setting.getKey().key(), Map.Entry::getValue));
    }

    /** Without either part there is no session, so a failure ends it. */
    private static <T> CompletableFuture<T> inBackground(Callable<T> work) {
        var result = new CompletableFuture<T>();
        Threads.start("start", () -> {
            try {
                result.complete(work.call());
            } catch (Exception | Error e) {
                Console.say(
                        e instanceof BobbinException ? String.valueOf(e.getMessage()) : "The shell cannot start: " + e);
                System.exit(1);
            }
        });
        return result;
    }
}
