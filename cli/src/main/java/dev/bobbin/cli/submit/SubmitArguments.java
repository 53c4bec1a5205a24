package dev.bobbin.cli.submit;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A parsed command line. All flags but {@code --class} have become settings. */
record SubmitArguments(String resource, Optional<String> mainClass, List<String> programArguments, Settings settings) {
    private record Flag(String name, String label, Setting<?> setting, String help) {}

    private static final List<Flag> FLAGS = List.of(
            new Flag(
                    "--master",
                    "URL",
                    Keys.MASTER,
                    "yarn, local, local[N], local[*] (the default), local[N,attempts] or local-cluster[executors,cores,MiB]."),
            new Flag(
                    "--deploy-mode",
                    "MODE",
                    Keys.DEPLOY_MODE,
                    "Run the driver here (client, the default) or on YARN (cluster)."),
            new Flag("--name", "NAME", Keys.APP_NAME, "The application's name."),
            new Flag("--jars", "JARS", Keys.JARS, "Further jars, separated by commas."),
            new Flag("--queue", "QUEUE", Keys.QUEUE, "The YARN queue."),
            new Flag("--num-executors", "N", Keys.EXECUTORS, "How many executors (2)."),
            new Flag("--executor-cores", "N", Keys.EXECUTOR_CORES, "Cores of each executor (1)."),
            new Flag("--executor-memory", "SIZE", Keys.EXECUTOR_MEMORY, "Heap of each executor (1g)."),
            new Flag("--driver-memory", "SIZE", Keys.DRIVER_MEMORY, "Heap of the driver (in cluster mode, 1g)."));

    /** Returns nothing if help was asked for. */
    static Optional<SubmitArguments> parse(List<String> arguments) {
        return Arguments.parse(spec(), arguments).map(parsed -> {
            var settings = Settings.NONE;
            for (var assignment : parsed.matchedOptionValue("--conf", new String[0])) {
                int equals = assignment.indexOf('=');
                if (equals < 1) {
                    throw new BobbinException("--conf takes KEY=VALUE, but was given '" + assignment + "'.");
                }
                settings = settings.with(Map.of(assignment.substring(0, equals), assignment.substring(equals + 1)));
            }
            for (var flag : FLAGS) {
                if (parsed.hasMatchedOption(flag.name())) {
                    settings = apply(flag, parsed.matchedOptionValue(flag.name(), ""), settings);
                }
            }
            var words = List.of(parsed.matchedPositionalValue(0, new String[0]));
            if (words.isEmpty()) {
                throw new BobbinException(
                        "Give a jar or a .java file to run. `bobbin submit --help` lists the options.");
            }
            var mainClass =
                    Optional.of(parsed.matchedOptionValue("--class", "")).filter(name -> !name.isEmpty());
            return new SubmitArguments(words.getFirst(), mainClass, words.subList(1, words.size()), settings);
        });
    }

    private static Settings apply(Flag flag, String value, Settings settings) {
        try {
            return settings.with(flag.setting(), value);
        } catch (BobbinException e) {
            throw new BobbinException(
                    String.valueOf(e.getMessage()).replace(flag.setting().key(), flag.name()), e);
        }
    }

    private static CommandSpec spec() {
        var spec = Arguments.command(
                "submit", "Runs a jar or a .java file. All that follows it belongs to the program.", "");
        spec.usageMessage()
                .customSynopsis("bobbin submit [OPTION...] PROGRAM [ARGUMENT...]")
                .footer(
                        "",
                        "Examples:",
                        "  bobbin submit WordCount.java in.txt",
                        "  bobbin submit --master yarn --deploy-mode cluster --num-executors 4 job.jar in/ out/");
        spec.parser().stopAtPositional(true).separator("=");
        for (var flag : FLAGS) {
            spec.addOption(OptionSpec.builder(flag.name())
                    .paramLabel(flag.label())
                    .type(String.class)
                    .description(flag.help())
                    .build());
        }
        spec.addOption(OptionSpec.builder("--class")
                .paramLabel("CLASS")
                .type(String.class)
                .description("The main class, if the jar's manifest does not name it.")
                .build());
        spec.addOption(OptionSpec.builder("-c", "--conf")
                .paramLabel("KEY=VALUE")
                .type(String[].class)
                .arity("1")
                .description("Any setting. A flag wins over it.")
                .build());
        spec.addPositional(PositionalParamSpec.builder()
                .type(String[].class)
                .arity("0..*")
                .hidden(true)
                .build());
        return spec;
    }
}
