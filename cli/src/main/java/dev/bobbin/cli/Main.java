package dev.bobbin.cli;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.submit.SubmitCommand;
import dev.bobbin.cli.warmup.WarmUp;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.program.Program;
import dev.bobbin.yarn.client.YarnClusterApplication;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** Runs the subcommand, and turns its failure into a message and an exit code. */
public final class Main {
    private Main() {}

    /** What a submitted program throws escapes from here, so that the JVM deals with it as it would under {@code java}. */
    public static void main(String[] args) throws Exception {
        Optional<SubmitCommand.Launch> launch = Optional.empty();
        try {
            switch (args.length == 0 ? "" : args[0]) {
                case "--help", "-h", "help" -> System.out.println(Command.usage());
                case "--version" -> System.out.println("Bobbin " + Installation.version());
                case "" -> throw new BobbinException("Give a command.\n" + Command.usage());
                default -> launch = Command.named(args[0]).run(List.of(args).subList(1, args.length));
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

    private static void exit(BobbinException failure) {
        int status = switch (failure) {
            case YarnClusterApplication.UnsuccessfulException unsuccessful -> unsuccessful.exitCode;
            case Program.MissingClassException _ -> Program.MissingClassException.EXIT_CODE;
            default -> 1;
        };
        exit(status, String.valueOf(failure.getMessage()));
    }

    private static void exit(int status, String message) {
        Console.say(message);
        System.exit(status);
    }
}
