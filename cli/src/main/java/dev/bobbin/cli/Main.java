package dev.bobbin.cli;

import static java.util.stream.Collectors.joining;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.minicluster.MiniClusterCommand;
import dev.bobbin.cli.submit.SubmitCommand;
import dev.bobbin.cli.warmup.WarmUp;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.program.Program;
import dev.bobbin.yarn.client.YarnClusterApplication;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** Finds the subcommand. Only that one's classes are loaded. */
public final class Main {
    private static final String USAGE = """
            Usage: bobbin COMMAND [ARGUMENT...]

              submit       Run a jar or a .java file, locally or on YARN
              minicluster  Start or stop YARN and HDFS on this machine
              classpath    Print what to compile against
              warm-up      Train the start-up caches now, and not after the first run

            `bobbin COMMAND --help` says more.
            """;

    private Main() {}

    /** What a submitted program throws escapes from here, so that the JVM deals with it as it would under {@code java}. */
    public static void main(String[] args) throws Exception {
        var arguments = List.of(args).subList(Math.min(1, args.length), args.length);
        Optional<SubmitCommand.Launch> launch = Optional.empty();
        try {
            switch (args.length == 0 ? "" : args[0]) {
                case "submit" -> launch = SubmitCommand.prepare(arguments);
                case "minicluster" -> MiniClusterCommand.run(arguments);
                case "classpath" -> printClassPath(arguments);
                case "warm-up" -> WarmUp.run(arguments);
                case "--help", "-h", "help" -> System.out.print(USAGE);
                case "--version" -> System.out.println("Bobbin " + Installation.version());
                case "" -> throw new BobbinException("Give a command.\n" + USAGE.stripTrailing());
                default ->
                    throw new BobbinException("There is no command '" + args[0] + "'.\n" + USAGE.stripTrailing());
            }
        } catch (CommandLine.ParameterException e) {
            exit(
                    1,
                    "%s. `%s --help` lists the options."
                            .formatted(e.getMessage(), e.getCommandLine().getCommandName()));
        } catch (BobbinException e) {
            exit(e);
        } catch (IOException e) {
            exit(1, e.toString());
        }
        if (launch.isPresent()) {
            launch.get().run(Main::exit, WarmUp::startInBackgroundIfNeeded);
        }
    }

    private static void printClassPath(List<String> arguments) throws IOException {
        var spec = Arguments.command(
                "classpath", "Prints what to compile against, as in: javac -cp \"$(bobbin classpath)\" Job.java");
        if (Arguments.parse(spec, arguments).isPresent()) {
            System.out.println(Installation.require("classpath").jars().stream()
                    .map(Path::toString)
                    .collect(joining(File.pathSeparator)));
        }
    }

    private static void exit(BobbinException failure) {
        int classNotFound = 101;
        int status = switch (failure) {
            case YarnClusterApplication.UnsuccessfulException unsuccessful -> unsuccessful.exitCode;
            case Program.MissingClassException _ -> classNotFound;
            default -> 1;
        };
        exit(status, String.valueOf(failure.getMessage()));
    }

    private static void exit(int status, String message) {
        Console.say(message);
        System.exit(status);
    }
}
