package dev.bobbin.cli.manage;

import static java.util.stream.Collectors.joining;

import com.google.gson.GsonBuilder;
import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.configure.Configured;
import dev.bobbin.cli.configure.Flags;
import dev.bobbin.yarn.client.ResourceManager;
import dev.bobbin.yarn.inspect.ApplicationLogs;
import dev.bobbin.yarn.inspect.ApplicationSummary;
import dev.bobbin.yarn.inspect.Applications;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** {@code list}, {@code status}, {@code kill} and {@code logs}. */
public final class ManageCommands {
    private static final Set<String> IDENTITY = Set.of("--principal", "--keytab", "--proxy-user");

    private ManageCommands() {}

    public static CommandSpec listSpec() {
        return withJson(spec(
                        "list", "[OPTION...]", "Lists your live Bobbin applications, and the latest that have ended."))
                .addOption(Arguments.flag("Everyone's, as far back as YARN remembers.", "--all")
                        .build());
    }

    public static CommandSpec statusSpec() {
        return withJson(spec(
                "status", "[OPTION...] ID...", "Says how an application is doing, and why it waits or has failed."));
    }

    public static CommandSpec killSpec() {
        return withJson(spec("kill", "[OPTION...] ID...", "Kills an application, and says how it then stands."));
    }

    public static CommandSpec logsSpec() {
        return spec(
                        "logs",
                        "[OPTION...] ID",
                        "Shows what an application's containers have written, during its run or after it.")
                .addOption(Arguments.flag("Go on until the application ends.", "-f", "--follow")
                        .build())
                .addOption(Arguments.option(
                                "N",
                                String.class,
                                "Only this executor, or `driver`, with its two streams kept apart.",
                                "--executor")
                        .build());
    }

    public static void list(ParseResult parsed) throws IOException {
        if (!Arguments.wordsOf(parsed).isEmpty()) {
            throw new BobbinException("`bobbin list` takes only options. For one application, use `bobbin status`.");
        }
        try (var resourceManager = connect(parsed)) {
            var all = new Applications(resourceManager).list(parsed.hasMatchedOption("--all"));
            if (parsed.hasMatchedOption("--json")) {
                printJson(all);
                return;
            }
            var rows = new ArrayList<>(List.of(List.of("ID", "STATE", "STARTED", "USER", "QUEUE", "NAME")));
            all.forEach(one ->
                    rows.add(Stream.of(one.id(), one.state(), one.started(), one.user(), one.queue(), one.name())
                            .map(cell -> printable(cell).replace('\n', ' '))
                            .toList()));
            var format = IntStream.range(0, rows.getFirst().size() - 1)
                    .mapToObj(column -> "%-"
                            + rows.stream()
                                    .mapToInt(row -> row.get(column).length())
                                    .max()
                                    .orElseThrow() + "s  ")
                    .collect(joining("", "", "%s%n"));
            rows.forEach(row -> System.out.printf(format, row.toArray()));
        }
    }

    public static void status(ParseResult parsed) throws IOException {
        describe(Arguments.wordsOf(parsed), false, parsed.hasMatchedOption("--json"), parsed);
    }

    public static void kill(ParseResult parsed) throws IOException {
        describe(Arguments.wordsOf(parsed), true, parsed.hasMatchedOption("--json"), parsed);
    }

    public static void describe(List<String> words, boolean kill, boolean json, ParseResult parsed) throws IOException {
        if (words.isEmpty()) {
            throw new BobbinException("Give an application id. `bobbin list` shows them.");
        }
        var ids = words.stream().map(Applications::idOf).toList();
        try (var resourceManager = connect(parsed)) {
            var applications = new Applications(resourceManager);
            var all = ids.stream()
                    .map(id -> kill ? applications.kill(id) : applications.status(id))
                    .toList();
            if (json) {
                printJson(all.size() == 1 ? all.getFirst() : all);
            } else {
                System.out.println(all.stream().map(ManageCommands::asText).collect(joining("\n\n")));
            }
        }
    }

    public static void logs(ParseResult parsed) throws IOException, InterruptedException {
        var words = Arguments.wordsOf(parsed);
        if (words.size() != 1) {
            throw new BobbinException("Give one application id. `bobbin list` shows them.");
        }
        var id = Applications.idOf(words.getFirst());
        var only = Optional.of(parsed.matchedOptionValue("--executor", "")).filter(name -> !name.isEmpty());
        try (var resourceManager = connect(parsed)) {
            new ApplicationLogs(resourceManager, id, only).show(parsed.hasMatchedOption("--follow"));
        }
    }

    private static CommandSpec spec(String name, String synopsis, String description) {
        return Flags.addTo(
                Arguments.command(name, synopsis, description), flag -> IDENTITY.contains(flag.name()), false);
    }

    private static CommandSpec withJson(CommandSpec spec) {
        return spec.addOption(Arguments.flag("Print JSON.", "--json").build());
    }

    private static ResourceManager connect(ParseResult parsed) throws IOException {
        return ResourceManager.of(
                Configured.of(Flags.givenIn(parsed), System.getenv()).settings());
    }

    private static String asText(ApplicationSummary application) {
        return printable(Stream.of(
                        application.id() + " " + application.state(),
                        "Name:       " + application.name(),
                        "User:       " + application.user(),
                        "Queue:      " + application.queue(),
                        "Started:    " + application.started(),
                        application.finished() == null
                                ? "Containers: " + application.containers()
                                : "Finished:   " + application.finished(),
                        "Page:       " + application.trackingUrl(),
                        application.reason().isEmpty() ? "" : "Reason:     " + application.reason())
                .collect(joining("\n"))
                .stripTrailing());
    }

    /** Other users choose these texts, which must not be able to drive the terminal. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }

    private static void printJson(Object value) {
        System.out.println(new GsonBuilder()
                .setPrettyPrinting()
                .serializeNulls()
                .disableHtmlEscaping()
                .create()
                .toJson(value));
    }
}
