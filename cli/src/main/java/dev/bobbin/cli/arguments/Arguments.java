package dev.bobbin.cli.arguments;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** How every subcommand uses picocli: by its builders, which start sooner than its annotations, and literally. */
public final class Arguments {
    private Arguments() {}

    public static CommandSpec command(String name, String... description) {
        var spec = CommandSpec.create().name("bobbin " + name).interpolateVariables(false);
        spec.usageMessage()
                .description(description)
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(100)
                .longOptionsMaxWidth(28);
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true).posixClusteredShortOptionsAllowed(true);
        return spec;
    }

    /** Returns nothing if help was asked for, which has then been printed. */
    public static Optional<ParseResult> parse(CommandSpec spec, List<String> arguments) {
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        var commandLine = new CommandLine(spec);
        var result = commandLine.parseArgs(arguments.toArray(String[]::new));
        if (result.isUsageHelpRequested()) {
            commandLine.usage(System.out);
            return Optional.empty();
        }
        return Optional.of(result);
    }
}
