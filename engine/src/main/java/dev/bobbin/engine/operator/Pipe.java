package dev.bobbin.engine.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.Threads;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Step;
import dev.bobbin.engine.plan.TaskScope;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Passes a partition through a command. The task's own thread computes the input and takes the output, in turns, while
 * helper threads do the blocking, so that neither side of the pipe can stall the other.
 */
public record Pipe<T extends @Nullable Object>(List<String> command, Map<String, String> environment)
        implements Step<T, String> {
    private static final int BATCH_CHARS = 32 << 10;
    private static final int ERROR_TAIL_LINES = 10;

    private sealed interface Happening {}

    private record WantsInput() implements Happening {}

    private record Printed(List<String> lines) implements Happening {}

    private record OutputEnded(@Nullable IOException failure) implements Happening {}

    @Override
    public Flow<String> apply(Flow<T> input, Part part) throws IOException {
        var task = part.task();
        var builder = new ProcessBuilder(
                command.stream().map(word -> shippedOr(word, task)).toList());
        builder.environment().putAll(environment);
        return task.own(new Running<T>(builder.start(), command, input, task));
    }

    private static String shippedOr(String word, TaskScope task) {
        return word.startsWith("./")
                ? task.files().find(word.substring(2)).map(Path::toString).orElse(word)
                : word;
    }

    private static final class Running<T extends @Nullable Object> implements Flow<String>, Closeable {
        private final Process process;
        private final List<String> command;
        private final Flow<T> input;
        private final TaskScope task;
        private final BlockingQueue<Happening> happenings = new ArrayBlockingQueue<>(4);

        /** An empty batch is the end. */
        private final BlockingQueue<String> batches = new LinkedBlockingQueue<>();

        private final Deque<String> errorTail = new ConcurrentLinkedDeque<>();
        private final Thread errorRelay;
        private final List<Thread> pumps;
        private Iterator<String> lines = Collections.emptyIterator();
        private boolean inputEnded;
        private boolean outputEnded;
        private boolean fed;

        Running(Process process, List<String> command, Flow<T> input, TaskScope task) {
            this.process = process;
            this.command = command;
            this.input = input;
            this.task = task;
            errorRelay = Threads.start("pipe-errors", this::relayErrors);
            pumps = List.of(Threads.start("pipe-in", this::feed), Threads.start("pipe-out", this::listen));
        }

        @Override
        public boolean step(Sink<? super String> sink) throws Exception {
            if (Steps.<String>pushNext(lines, sink, task)) {
                return true;
            }
            // A command may close its output and go on reading.
            if (outputEnded && fed) {
                finish();
                return false;
            }
            switch (happenings.take()) {
                case WantsInput _ -> batches.add(nextBatch());
                case Printed printed -> lines = printed.lines().iterator();
                case InputClosed _ -> fed = true;
                case OutputEnded ended -> {
                    if (ended.failure() != null) {
                        throw new IOException(
                                "Cannot read the output of " + command + " as UTF-8: " + ended.failure(),
                                ended.failure());
                    }
                    outputEnded = true;
                }
            }
            return true;
        }

        @Override
        public void close() {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.toHandle().destroyForcibly();
            }
            pumps.forEach(Thread::interrupt);
        }

        private String nextBatch() throws Exception {
            var batch = new StringBuilder();
            while (!inputEnded && batch.length() < BATCH_CHARS) {
                inputEnded = !input.step(record -> batch.append(record).append('\n'));
            }
            return batch.toString();
        }

        private void finish() throws IOException, InterruptedException {
            int status = process.waitFor();
            if (status != 0) {
                Threads.join(errorRelay, Duration.ofSeconds(1));
                throw new IOException("The command %s exited with status %d. %s"
                        .formatted(command, status, String.join("\n", errorTail))
                        .strip());
            }
        }

        private void feed() {
            try {
                try (var out = process.outputWriter(UTF_8)) {
                    for (var batch = askForBatch(); !batch.isEmpty(); batch = askForBatch()) {
                        out.write(batch);
                        out.flush();
                    }
                } catch (IOException _) {
                    // The command has read all that it wants. Its status says whether that is a failure.
                }
                happenings.put(new InputClosed());
            } catch (InterruptedException _) {
                // The task is over.
            }
        }

        private String askForBatch() throws InterruptedException {
            happenings.put(new WantsInput());
            return batches.take();
        }

        private void listen() {
            try {
                try (var in = new BufferedReader(
                        new InputStreamReader(process.getInputStream(), UTF_8.newDecoder()), BATCH_CHARS)) {
                    var batch = new ArrayList<String>();
                    int chars = 0;
                    for (var line = in.readLine(); line != null; line = in.readLine()) {
                        batch.add(line);
                        chars += line.length() + 1;
                        if (chars >= BATCH_CHARS || !in.ready()) {
                            happenings.put(new Printed(batch));
                            batch = new ArrayList<>();
                            chars = 0;
                        }
                    }
                    happenings.put(new Printed(batch));
                    happenings.put(new OutputEnded(null));
                } catch (IOException e) {
                    happenings.put(new OutputEnded(e));
                }
            } catch (InterruptedException _) {
                // The task is over.
            }
        }

        private void relayErrors() {
            try (var in = process.errorReader(UTF_8)) {
                for (var line = in.readLine(); line != null; line = in.readLine()) {
                    System.err.println(line);
                    errorTail.add(line);
                    if (errorTail.size() > ERROR_TAIL_LINES) {
                        errorTail.remove();
                    }
                }
            } catch (IOException _) {
                // The process is gone.
            }
        }
    }

    private record InputClosed() implements Happening {}
}
