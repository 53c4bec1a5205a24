package dev.bobbin.cli;

import static java.util.stream.Collectors.joining;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.each.EachCommand;
import dev.bobbin.cli.manage.Doctor;
import dev.bobbin.cli.manage.ManageCommands;
import dev.bobbin.cli.minicluster.MiniClusterCommand;
import dev.bobbin.cli.shell.Shell;
import dev.bobbin.cli.submit.SubmitArguments;
import dev.bobbin.cli.submit.SubmitCommand;
import dev.bobbin.cli.warmup.WarmUp;
import dev.bobbin.common.Installation;
import dev.bobbin.common.settings.Spelling;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The subcommands. Only the classes of the one that is run are loaded. */
enum Command {
    SUBMIT("Run a jar, or a .java, .py or .R file, locally or on YARN"),
    SHELL("Type Java, and have it run there"),
    EACH("Run a command there for each line of input"),
    LIST("List applications"),
    STATUS("Say how an application is doing, and why it failed"),
    LOGS("Show what its containers have written"),
    KILL("Kill it"),
    DOCTOR("Check the way to the cluster"),
    MINICLUSTER("Start or stop YARN and HDFS on this machine"),
    CLASSPATH("Print what to compile against"),
    COMPLETION("Print a script that completes commands in bash and zsh"),
    WARM_UP("Train the start-up caches now, and not after the first run");

    private final String summary;

    Command(String summary) {
        this.summary = summary;
    }

    static Command named(String word) {
        return Arrays.stream(values())
                .filter(command -> command.word().equals(word))
                .findFirst()
                .orElseThrow(() ->
                        new BobbinException("There is no command '%s'. The nearest is %s; `bobbin --help` lists them."
                                .formatted(
                                        word,
                                        Spelling.nearest(
                                                word,
                                                Arrays.stream(values())
                                                        .map(Command::word)
                                                        .toList()))));
    }

    static String usage() {
        return Arrays.stream(values())
                .map(command -> "  %-12s %s\n".formatted(command.word(), command.summary))
                .collect(joining("", "Usage: bobbin COMMAND [ARGUMENT...]\n\n", """

                Examples:
                  bobbin submit WordCount.java in.txt
                  bobbin submit --master yarn --deploy-mode cluster --detach job.jar
                  bobbin logs --follow application_1798761600000_0001

                `bobbin COMMAND --help` says more."""));
    }

    /** Returns the program that is to be started, if there is one. */
    Optional<SubmitCommand.Launch> run(List<String> arguments) throws IOException, InterruptedException {
        return switch (this) {
            case SUBMIT -> SubmitCommand.prepare(arguments);
            case SHELL -> Shell.prepare(arguments);
            case EACH -> EachCommand.prepare(arguments);
            case MINICLUSTER -> {
                MiniClusterCommand.run(arguments);
                yield Optional.empty();
            }
            case LIST -> parseAndRun(arguments, ManageCommands::list);
            case STATUS -> parseAndRun(arguments, ManageCommands::status);
            case LOGS -> parseAndRun(arguments, ManageCommands::logs);
            case KILL -> parseAndRun(arguments, ManageCommands::kill);
            case DOCTOR -> parseAndRun(arguments, Doctor::run);
            case CLASSPATH ->
                parseAndRun(
                        arguments,
                        _ -> System.out.println(Installation.require("classpath").jars().stream()
                                .map(Path::toString)
                                .collect(joining(File.pathSeparator))));
            case COMPLETION -> parseAndRun(arguments, _ -> System.out.print(completion()));
            case WARM_UP -> parseAndRun(arguments, _ -> WarmUp.run());
        };
    }

    private interface Action {
        void run(CommandLine.ParseResult parsed) throws IOException, InterruptedException;
    }

    private Optional<SubmitCommand.Launch> parseAndRun(List<String> arguments, Action action)
            throws IOException, InterruptedException {
        var parsed = Arguments.parse(spec(), arguments);
        if (parsed.isPresent()) {
            action.run(parsed.get());
        }
        return Optional.empty();
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private CommandSpec spec() {
        return switch (this) {
            case SUBMIT -> SubmitArguments.spec(true);
            case SHELL -> Shell.spec(true);
            case EACH -> EachCommand.spec(true);
            case LIST -> ManageCommands.listSpec();
            case STATUS -> ManageCommands.statusSpec();
            case LOGS -> ManageCommands.logsSpec();
            case KILL -> ManageCommands.killSpec();
            case DOCTOR -> Doctor.spec();
            case MINICLUSTER -> MiniClusterCommand.spec();
            case CLASSPATH ->
                Arguments.command(
                        word(),
                        "",
                        "Prints what to compile against, as in: javac -cp \"$(bobbin classpath)\" Job.java");
            case COMPLETION ->
                Arguments.command(
                        word(), "", "Prints a script for bash and zsh. Use it with: source <(bobbin completion)");
            case WARM_UP ->
                Arguments.command(
                        word(), "", "Trains the caches that make Bobbin start quickly, unless they are up to date.");
        };
    }

    private static String completion() {
        var root = new CommandLine(CommandSpec.create().name("bobbin"));
        for (var command : values()) {
            root.addSubcommand(command.word(), command.spec().name(command.word()));
        }
        return AutoComplete.bash("bobbin", root);
    }
}
