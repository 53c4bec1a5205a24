package dev.bobbin.yarn.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.yarn.client.Follower;
import dev.bobbin.yarn.client.ResourceManager;
import dev.bobbin.yarn.master.ExecutorIndex;
import dev.bobbin.yarn.master.NodeLogs;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** Shows what the containers of an application have written, during its run and after it. */
public final class ApplicationLogs {
    public static final String DRIVER = "driver";

    private static final Duration POLL = Duration.ofMillis(500);

    /** One container. The master's node is empty while it is not known. */
    private record Writer(String name, NodeLogs logs) {}

    private final ResourceManager resourceManager;
    private final ApplicationId id;
    private final LogSource source;
    private final Optional<String> only;
    private final Map<String, NodeLogs> masters = new HashMap<>();

    /** How much has been shown, by container and file. A file that has never been found is not here. */
    private final Map<String, Long> shown = new HashMap<>();

    private String lastHeading = "";

    /** With {@code only} one container, its two streams go to this process's own, and nothing is added. */
    public ApplicationLogs(ResourceManager resourceManager, ApplicationId id, Optional<String> only) {
        this.resourceManager = resourceManager;
        this.id = id;
        this.source = new LogSource(resourceManager, id);
        this.only = only;
    }

    public void show(boolean follow) throws IOException, InterruptedException {
        while (true) {
            // Asked first, so that nothing can be written between the last read and the end.
            boolean over = Follower.isOver(source.report());
            var writers = writers();
            for (var writer : writers) {
                if (only.orElse(writer.name()).equals(writer.name())) {
                    showNew(writer, "stdout", System.out);
                    showNew(writer, "stderr", only.isPresent() ? System.err : System.out);
                }
            }
            if (over || !follow) {
                requireSomethingShown(writers, over);
                return;
            }
            Thread.sleep(POLL);
        }
    }

    private List<Writer> writers() throws IOException, InterruptedException {
        var writers = new ArrayList<Writer>();
        var indexes = new ArrayList<String>();
        var onClient = ExecutorIndex.onClient(id).filter(Files::exists);
        if (onClient.isPresent()) {
            indexes.add(Files.readString(onClient.get()));
        }
        for (var attempt : resourceManager.call(yarn -> yarn.getApplicationAttempts(id))) {
            if (attempt.getAMContainerId() != null) {
                var master = master(attempt.getAMContainerId().toString(), requireNonNullElse(attempt.getHost(), ""));
                writers.add(new Writer(DRIVER, master));
                var index = new ByteArrayOutputStream();
                var _ = source.copy(master, ExecutorIndex.LOG_NAME, 0, index);
                indexes.add(index.toString(UTF_8));
            }
        }
        indexes.stream()
                .flatMap(index -> ExecutorIndex.parse(index).stream())
                .forEach(entry -> writers.add(new Writer(Integer.toString(entry.executor()), entry.logs())));
        return writers;
    }

    private NodeLogs master(String container, String host) {
        return requireNonNullElse(
                masters.computeIfAbsent(
                        container, _ -> source.findMaster(container, host).orElse(null)),
                new NodeLogs("", container));
    }

    private void showNew(Writer writer, String file, PrintStream stream) throws IOException, InterruptedException {
        var key = writer.logs().container() + "/" + file;
        var heading = "==> %s, %s (%s) <=="
                .formatted(
                        writer.name().equals(DRIVER) ? "master" : "executor " + writer.name(),
                        file,
                        writer.logs().container());
        var out = new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (length > 0 && only.isEmpty() && !heading.equals(lastHeading)) {
                    stream.println((lastHeading.isEmpty() ? "" : "\n") + heading);
                    lastHeading = heading;
                }
                stream.write(bytes, offset, length);
            }
        };
        source.copy(writer.logs(), file, shown.getOrDefault(key, 0L), out).ifPresent(end -> shown.put(key, end));
        stream.flush();
    }

    private void requireSomethingShown(List<Writer> writers, boolean over) {
        if (!shown.isEmpty()) {
            return;
        }
        var names = writers.stream().map(Writer::name).distinct().toList();
        if (only.isPresent() && names.size() > 1 && !names.contains(only.get())) {
            throw new BobbinException(
                    "%s has had no executor %s. Give one of: %s.".formatted(id, only.get(), String.join(", ", names)));
        }
        throw new BobbinException(
                over
                        ? "No such logs of " + id
                                + " can be found. Without log aggregation the nodes keep them for only a few hours, and those of an unmanaged master's executors can be found only from its own machine."
                        : id + " has not started that container yet. Add --follow to wait for it.");
    }
}
