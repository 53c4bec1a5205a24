package dev.bobbin.cli.arguments;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** How every subcommand uses picocli: by its builders, which start sooner than its annotations, and literally. */
public final class Arguments {
    private Arguments() {}

    /** A command with {@code --help}, which takes any number of words. */
    public static CommandSpec command(String name, String synopsis, String... description) {
        var spec = CommandSpec.create().name("bobbin " + name).interpolateVariables(false);
        spec.usageMessage()
                .customSynopsis(("bobbin " + name + " " + synopsis).strip())
                .description(description)
                .sortOptions(false)
                .width(100)
                .longOptionsMaxWidth(30);
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true).separator("=");
        spec.addOption(
                OptionSpec.builder("-h", "--help").usageHelp(true).hidden(true).build());
        return spec.addPositional(PositionalParamSpec.builder()
                .type(String[].class)
                .arity("0..*")
                .hidden(true)
                .build());
    }

    /** An option without a value. */
    public static OptionSpec.Builder flag(String help, String... names) {
        return OptionSpec.builder(names).arity("0").type(boolean.class).description(help);
    }

    /** An option with one value, of a type that is an array if it may be repeated. */
    public static OptionSpec.Builder option(String label, Class<?> type, String help, String... names) {
        return OptionSpec.builder(names).paramLabel(label).type(type).arity("1").description(help);
    }

    /** Returns nothing if help was asked for, which has then been printed. */
    public static Optional<ParseResult> parse(CommandSpec spec, List<String> arguments) {
        var commandLine = new CommandLine(spec);
        var result = commandLine.parseArgs(arguments.toArray(String[]::new));
        if (result.isUsageHelpRequested()) {
            commandLine.usage(System.out);
            return Optional.empty();
        }
        return Optional.of(result);
    }

    public static List<String> wordsOf(ParseResult parsed) {
        return List.of(parsed.matchedPositionalValue(0, new String[0]));
    }
}
