package dev.bobbin.cli.shell;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.settings.Spelling;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The lines that start with a slash. */
record Commands(Evaluator evaluator, CompletableFuture<Bobbin> bobbin, Script script) {
    static final List<String> NAMES =
            List.of("/executors", "/jobs", "/jar", "/open", "/vars", "/list", "/help", "/exit");

    private static final int JOBS_SHOWN = 20;
    private static final String HELP = """
    Type Java. `bobbin` is started, and java.base and dev.bobbin are imported. Try:
      bobbin.parallelize(List.of(1, 2, 3)).map(x -> x * x).collect()

    /executors   List the executors
    /jobs        List the running and the latest jobs
    /jar PATH    Add a jar, here and on the executors
    /open FILE   Run the snippets in a file
    /vars        List the variables
    /list        Show the code that is in force
    /exit [N]    End the session, as Ctrl-D does

    Tab completes. Ctrl-C cancels what is running.""";

    /** Returns whether it went well. */
    boolean run(String line) {
        var words = line.split("\\s+", 2);
        var argument = words.length == 1
                ? ""
                : words[1].replaceFirst("^~/", System.getProperty("user.home") + "/")
                        .replaceAll("^\"(.*)\"$", "$1");
        try {
            switch (words[0]) {
                case "/help", "/?" -> System.out.println(HELP);
                case "/executors" -> showExecutors();
                case "/jobs" -> showJobs();
                case "/jar" -> addJar(required(argument, "/jar PATH"));
                case "/open" -> {
                    try (var lines =
                            Files.newBufferedReader(LocalFiles.require(required(argument, "/open FILE"), "/open"))) {
                        return script.run(lines);
                    }
                }
                case "/vars" ->
                    evaluator
                            .shell
                            .variables()
                            .filter(variable -> evaluator.shell.status(variable).isDefined())
                            .forEach(variable -> System.out.println(variable.typeName() + " " + variable.name() + " = "
                                    + evaluator.shell.varValue(variable)));
                case "/list" ->
                    evaluator
                            .shell
                            .snippets()
                            .filter(snippet -> evaluator.shell.status(snippet).isActive())
                            .forEach(snippet ->
                                    System.out.println(snippet.source().strip()));
                case "/exit" -> System.exit(argument.matches("\\d{1,3}") ? Integer.parseInt(argument) : 0);
                default ->
                    throw new BobbinException("There is no command %s. The nearest is %s; /help lists them."
                            .formatted(words[0], Spelling.nearest(words[0], NAMES)));
            }
            return true;
        } catch (CharacterCodingException _) {
            System.err.println("|  " + argument + " is not UTF-8 text. Save it in that encoding.");
        } catch (BobbinException | IOException e) {
            System.err.println("|  " + e.getMessage());
        }
        return false;
    }

    private void showExecutors() {
        var executors = bobbin.join().executors();
        executors.forEach(executor -> System.out.printf(
                "%4d  %s  %d %s%n",
                executor.id(), executor.host(), executor.cores(), executor.cores() == 1 ? "core" : "cores"));
        if (executors.isEmpty()) {
            System.out.println("None at the moment.");
        }
    }

    private void showJobs() {
        var jobs = bobbin.join().statusTracker();
        for (var job : jobs.subList(Math.max(0, jobs.size() - JOBS_SHOWN), jobs.size())) {
            var last = job.stages().getLast();
            System.out.printf(
                    "%4d  %-9s  %d/%d tasks  %s%n",
                    job.id(), job.state(), last.completedTasks(), last.tasks(), job.description());
        }
    }

    private void addJar(String location) {
        var started = bobbin.join();
        int before = started.jars().size();
        started.addJar(location);
        evaluator.addToClassPath(
                started.jars().stream().skip(before).map(Path::of).toList());
    }

    private static String required(String argument, String usage) {
        if (argument.isEmpty()) {
            throw new BobbinException("Use: " + usage);
        }
        return argument;
    }
}
