package dev.bobbin.cli.each;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.submit.BuiltIn;
import dev.bobbin.cli.submit.SubmitArguments;
import dev.bobbin.cli.submit.SubmitCommand;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** The command line of {@code bobbin each}. */
public final class EachCommand {
    private static final String SHIPPED_INPUT = "__input";

    private EachCommand() {}

    public static CommandSpec spec(boolean showAll) {
        var spec = Arguments.command(
                "each",
                "[OPTION...] -- COMMAND [ARGUMENT...]",
                "Runs a command for each line of stdin. The line replaces {}, or else is the last argument.");
        spec.usageMessage()
                .footer(
                        "Example:",
                        "  bobbin each --master yarn --files fetch.sh --joblog log -- ./fetch.sh {} < urls.txt");
        spec.parser().stopAtPositional(true);
        spec.addOption(Arguments.option("FILE", String.class, "Take the lines from this file.", "-a", "--input")
                        .build())
                .addOption(Arguments.flag("Print the outputs in the order of the lines.", "-k", "--keep-order")
                        .build())
                .addOption(Arguments.option("N", int.class, "Try a failed command N more times (0).", "--retries")
                        .build())
                .addOption(Arguments.option(
                                "TIME",
                                String.class,
                                "Kill a command, with its children, after such as 30s.",
                                "--timeout")
                        .build())
                .addOption(Arguments.option("FILE", String.class, "Record how each command ended.", "--joblog")
                        .build())
                .addOption(Arguments.flag("Skip the commands that have succeeded in that log.", "--resume")
                        .build());
        return SubmitArguments.withSubmitFlags(
                spec,
                showAll,
                flag -> flag.name().matches("--(master|deploy-mode|num-executors|executor-cores|files)"));
    }

    public static Optional<SubmitCommand.Launch> prepare(List<String> commandLine) throws IOException {
        return SubmitCommand.prepare(commandLine, EachCommand::spec, EachCommand::describe);
    }

    private static BuiltIn describe(ParseResult parsed, Settings settings) {
        var command = Arguments.wordsOf(parsed);
        var input = parsed.matchedOptionValue("--input", "");
        var log = parsed.matchedOptionValue("--joblog", "");
        int retries = parsed.matchedOptionValue("--retries", 0);
        boolean inCluster = Master.of(settings).isClusterMode();
        require(!command.isEmpty(), "Give a command, as in `bobbin each -- gzip {}`.");
        require(retries >= 0, "--retries must be at least 0.");
        require(
                !log.isEmpty() || !parsed.hasMatchedOption("--resume"),
                "--resume needs --joblog, to know what has succeeded.");
        require(!inCluster || !input.isEmpty(), "In cluster mode there is no stdin. Give --input FILE.");
        require(
                !inCluster || log.isEmpty() || JobLog.isRemote(log),
                "In cluster mode a local --joblog would vanish with the container. Give one such as hdfs:///user/me/joblog.");
        long timeoutMillis = parsed.hasMatchedOption("--timeout")
                ? Keys.parseSeconds("--timeout", parsed.matchedOptionValue("--timeout", ""))
                        .toMillis()
                : Long.MAX_VALUE;
        require(timeoutMillis > 0, "--timeout must be more than 0.");

        var local = input.isEmpty() || JobLog.isRemote(input)
                ? Optional.<Path>empty()
                : Optional.of(inCluster ? LocalFiles.require(input, "--input") : Path.of(input));
        require(
                local.map(file -> Files.isReadable(file) && !Files.isDirectory(file))
                        .orElse(true),
                "--input names " + input + ", but there is no readable file there.");
        var shipped =
                local.filter(_ -> inCluster).map(file -> new Item(Item.Kind.FILE, SHIPPED_INPUT, file.toString(), ""));
        var orders = new Each.Orders(
                command,
                shipped.isPresent() ? SHIPPED_INPUT : input,
                parsed.hasMatchedOption("--keep-order"),
                retries,
                timeoutMillis,
                log,
                parsed.hasMatchedOption("--resume"));
        return new BuiltIn(
                "each",
                Each.class,
                List.of(Each.Orders.CODEC.toText(orders)),
                shipped.stream().toList());
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new BobbinException(otherwise);
        }
    }
}
