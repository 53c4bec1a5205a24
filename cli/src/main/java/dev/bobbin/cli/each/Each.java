package dev.bobbin.cli.each;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Application;
import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.RemoteExecutorService;
import dev.bobbin.common.Console;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.engine.file.RemoteFiles;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The program behind {@code bobbin each}: it reads the lines, and submits a {@link CommandRun} for each. */
public final class Each implements Application {
    /** What the command line asked for. An empty input is stdin, and an empty log is none. */
    record Orders(
            List<String> command,
            String input,
            boolean keepOrder,
            int retries,
            long timeoutMillis,
            String log,
            boolean resume) {
        static final MessageCodec<Orders> CODEC = new MessageCodec<>(Orders.class);

        private static final Pattern PLACEHOLDER = Pattern.compile("\\{(|\\.|/|//|/\\.)}");

        List<String> commandFor(String line) {
            return command.stream().anyMatch(PLACEHOLDER.asPredicate())
                    ? command.stream()
                            .map(word -> PLACEHOLDER
                                    .matcher(word)
                                    .replaceAll(found -> Matcher.quoteReplacement(partOf(line, found.group(1)))))
                            .toList()
                    : Stream.concat(command.stream(), Stream.of(line)).toList();
        }

        private static String partOf(String line, String part) {
            int slash = line.lastIndexOf('/');
            return switch (part) {
                case "." -> line.replaceFirst("\\.[^./]*$", "");
                case "/" -> line.substring(slash + 1);
                case "/." -> partOf(partOf(line, "/"), ".");
                case "//" -> slash < 0 ? "." : line.substring(0, Math.max(1, slash));
                default -> line;
            };
        }
    }

    @Override
    public void start(List<String> arguments, Map<String, String> given) throws InterruptedException {
        var orders = Orders.CODEC.fromText(arguments.getFirst());
        var submission = Submission.current().orElseThrow();
        var settings = submission.settings();
        var anyShipped = submission.program().items().stream()
                .filter(item -> item.kind() != Item.Kind.JAR)
                .map(Item::name)
                .findFirst()
                .orElse("");
        int status;
        try (var log = JobLog.open(orders.log(), orders.resume(), settings);
                var lines = new Lines(open(orders.input(), settings));
                var bobbin = Bobbin.start();
                var report = new Report(orders.keepOrder(), log)) {
            var service = bobbin.executorService();
            try {
                for (var line = lines.next(); line != null; line = lines.next()) {
                    var command = orders.commandFor(line);
                    if (log.hasSucceeded(command)) {
                        report.skip();
                    } else {
                        var entry = report.expect(lines.number(), command);
                        attempt(
                                service,
                                new CommandRun(command, anyShipped, orders.timeoutMillis()),
                                orders.retries(),
                                entry);
                    }
                }
            } finally {
                // Even after a bad line, so that the log has all that ran.
                status = report.awaitAll();
            }
        } catch (IOException | BobbinException e) {
            Console.say(String.valueOf(e.getMessage()));
            status = 1;
        }
        System.exit(status);
    }

    private static void attempt(
            RemoteExecutorService service, CommandRun run, int retries, Consumer<CommandRun.Result> onEnd) {
        var _ = service.submit(run.asTask()).whenComplete((result, thrown) -> {
            if (thrown != null) {
                onEnd.accept(CommandRun.Result.unknown(requireNonNullElse(thrown.getMessage(), thrown.toString())));
            } else if (result.succeeded() || retries == 0) {
                onEnd.accept(result);
            } else {
                attempt(service, run, retries - 1, onEnd);
            }
        });
    }

    private static InputStream open(String input, Settings settings) throws IOException {
        return input.isEmpty()
                ? System.in
                : JobLog.isRemote(input) ? new RemoteFiles(settings).open(input) : new FileInputStream(input);
    }
}
