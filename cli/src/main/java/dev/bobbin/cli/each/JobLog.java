package dev.bobbin.cli.each;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.Words;
import dev.bobbin.engine.file.RemoteFiles;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A line of tab-separated values for each command that has ended. A command is known by its words, and not its place. */
final class JobLog implements Closeable {
    private static final String HEADER = "line\thost\tstart\tseconds\tstatus\tproblem\tcommand\n";

    private final @Nullable OutputStream out;
    /** How often each command has succeeded, less the times that it has been skipped for that. */
    private final Map<String, Integer> successes;

    private JobLog(@Nullable OutputStream out, Map<String, Integer> successes) {
        this.out = out;
        this.successes = successes;
    }

    static boolean isRemote(String location) {
        return location.matches("(?s)[a-zA-Z][\\w+.-]+:/.*");
    }

    static JobLog open(String location, boolean resume, Settings settings) throws IOException {
        if (location.isEmpty()) {
            return new JobLog(null, new HashMap<>());
        }
        var remote = isRemote(location) ? new RemoteFiles(settings) : null;
        if (!resume && (remote != null ? !remote.find(location).isEmpty() : new File(location).length() > 0)) {
            throw new IOException(location + " already exists. Give --resume to carry on from it, or delete it.");
        }
        // Read through the same descriptor, since closing another would drop the lock.
        var local = remote != null ? null : locked(location);
        var out = local != null
                ? Channels.newOutputStream(local)
                : requireNonNull(remote).append(location);
        try (var in = remote != null ? remote.open(location) : null) {
            var earlier = new String(
                            (in != null ? in : Channels.newInputStream(requireNonNull(local))).readAllBytes(), UTF_8)
                    .replace("\r\n", "\n")
                    .replaceFirst("^\uFEFF", "");
            if (!earlier.isEmpty() && !earlier.startsWith(HEADER)) {
                out.close();
                throw new IOException(location + " is not a job log.");
            }
            // A last line without its end was cut off, and so may name another command. It is made unreadable for good.
            int whole = earlier.lastIndexOf('\n') + 1;
            out.write((earlier.isEmpty() ? HEADER : whole < earlier.length() ? "\t(cut off)\n" : "").getBytes(UTF_8));
            return new JobLog(
                    out,
                    earlier.substring(0, whole)
                            .lines()
                            .map(line -> line.split("\t", -1))
                            .filter(fields -> fields.length == 7 && fields[4].equals("0") && fields[5].isEmpty())
                            .collect(toMap(fields -> fields[6], _ -> 1, Integer::sum, HashMap::new)));
        }
    }

    /** A command that is in the input twice must have succeeded twice. */
    boolean hasSucceeded(List<String> command) {
        return !successes.isEmpty() && successes.merge(fieldOf(Words.join(command)), -1, Integer::sum) >= 0;
    }

    void record(long line, List<String> command, CommandRun.Result result) throws IOException {
        if (out == null) {
            return;
        }
        var fields = List.of(
                Long.toString(line),
                result.host(),
                Instant.ofEpochMilli(result.startMillis()).toString(),
                Double.toString(result.millis() / 1e3),
                Integer.toString(result.status()),
                fieldOf(result.problem()),
                fieldOf(Words.join(command)));
        out.write((String.join("\t", fields) + "\n").getBytes(UTF_8));
        out.flush();
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            out.close();
        }
    }

    private static FileChannel locked(String location) throws IOException {
        var file = new RandomAccessFile(location, "rw").getChannel();
        if (file.tryLock() == null) {
            file.close();
            throw new IOException("Another process is still writing " + location + ". Wait for it, or kill it.");
        }
        return file;
    }

    private static String fieldOf(String text) {
        return text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
    }
}
