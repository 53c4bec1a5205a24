package dev.bobbin.cli.submit;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.configure.Flags;
import dev.bobbin.common.program.ScriptApplication;
import dev.bobbin.common.settings.Master;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** A parsed command line of {@code bobbin submit}, or of a command that submits a program of Bobbin's own. */
public record SubmitArguments(ParseResult parsed, Optional<BuiltIn> builtIn) {
    /** In place of a program, when the main class is in {@code --jars}. */
    static final String NO_RESOURCE = "spark-internal";

    /** Returns nothing if help was asked for. */
    static Optional<SubmitArguments> parse(List<String> arguments) {
        return Arguments.parse(spec(false), arguments).map(parsed -> new SubmitArguments(parsed, Optional.empty()));
    }

    /** The usual help leaves out the rarer options, to fit a screen. */
    public static CommandSpec spec(boolean showAll) {
        var spec = Arguments.command(
                "submit",
                "[OPTION...] PROGRAM [ARGUMENT...]",
                "Runs a jar, or a .java, .py or .R file. All that follows it belongs to the program.");
        spec.usageMessage()
                .footer(
                        "Examples:",
                        "  bobbin submit WordCount.java in.txt",
                        "  bobbin submit --master yarn --deploy-mode cluster --num-executors 4 job.jar in/ out/");
        spec.parser().stopAtPositional(true);
        spec.addOption(Arguments.option(
                        "CLASS", String.class, "The main class, if the jar's manifest does not name it.", "--class")
                .build());
        return withSubmitFlags(spec, showAll)
                .addOption(Arguments.option("ID", String.class, "As `bobbin status`.", "--status")
                        .hidden(!showAll)
                        .build())
                .addOption(Arguments.option("ID", String.class, "As `bobbin kill`.", "--kill")
                        .hidden(!showAll)
                        .build())
                .addOption(Arguments.flag("Show the version.", "--version")
                        .hidden(!showAll)
                        .build())
                .addOption(Arguments.flag("Show the help, and fail.", "--usage-error")
                        .hidden(!showAll)
                        .build())
                .addOption(Arguments.option("URL", String.class, "", "--remote")
                        .hidden(true)
                        .build());
    }

    public static CommandSpec withSubmitFlags(CommandSpec spec, boolean showAll) {
        return withSubmitFlags(spec, showAll, Flags.Flag::common);
    }

    public static CommandSpec withSubmitFlags(CommandSpec spec, boolean showAll, Predicate<Flags.Flag> common) {
        return Flags.addTo(spec, _ -> true, showAll, common)
                .addOption(Arguments.flag("In cluster mode, print the application's id and return.", "--detach")
                        .build())
                .addOption(Arguments.flag("Show each setting and where it came from.", "-v", "--verbose")
                        .build())
                .addOption(Arguments.flag("Show what would be done, and contact nothing.", "--dry-run")
                        .build())
                .addOption(Arguments.flag("Show all options.", "--help-all").build());
    }

    String command() {
        return builtIn.map(BuiltIn::command).orElse("submit");
    }

    boolean has(String option) {
        return parsed.hasMatchedOption(option);
    }

    Optional<String> value(String option) {
        return Optional.of(parsed.matchedOptionValue(option, "")).filter(value -> !value.isEmpty());
    }

    String resource() {
        var words = builtIn.isPresent() ? List.of(NO_RESOURCE) : Arguments.wordsOf(parsed);
        if (words.isEmpty()) {
            throw new BobbinException(
                    "Give a jar, or a .java, .py or .R file, to run. `bobbin submit --help` lists the options.");
        }
        return words.getFirst();
    }

    List<String> programArguments() {
        var words = Arguments.wordsOf(parsed);
        return words.subList(1, words.size());
    }

    boolean isScript() {
        return ScriptApplication.isScript(resource());
    }

    /** The flags that were given but can have no effect on this run. */
    List<String> idleFlags(Master master) {
        boolean onYarn = master instanceof Master.Yarn;
        boolean inCluster = master.isClusterMode();
        var idle = new ArrayList<String>();
        for (var flag : Flags.ALL) {
            boolean applies = switch (flag.scope()) {
                case EVERYWHERE -> true;
                case YARN_EXECUTORS -> onYarn && !isScript();
                case YARN -> onYarn && (inCluster || !isScript());
                case CLUSTER_MODE -> inCluster;
                case JAVA -> !isScript();
                case PYTHON -> resource().endsWith(".py");
                case STANDALONE -> false;
            };
            if (has(flag.name()) && !applies) {
                idle.add(flag.name());
            }
        }
        if (has("--class") && isScript()) {
            idle.add("--class");
        }
        return idle;
    }
}
