package dev.bobbin.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.BobbinException;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.TaskScope;
import dev.bobbin.engine.plan.Terminal;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.net.URI;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * Writes lines through Hadoop's committer for the file system, so that the files appear only when the whole job has
 * succeeded.
 *
 * @param jobName unique to this write
 */
public record TextOutput<T extends @Nullable Object>(String directoryUri, String jobName) implements Terminal<T> {
    /** Prepares the directory, has {@code runJob} run the tasks and count them, and commits. If anything fails, nothing is left. */
    public static <T extends @Nullable Object> void save(
            String directory, Environment environment, ToIntFunction<Terminal<T>> runJob) {
        try {
            var given = new Path(directory);
            var system = given.getFileSystem(HadoopSetup.of(environment));
            var path = system.makeQualified(given);
            if (system.exists(path)) {
                throw new BobbinException(path + " already exists. Delete it, or save to another directory.");
            }
            var output = new TextOutput<T>(path.toUri().toString(), Long.toString(System.currentTimeMillis()));
            var context = output.context(environment, 0, 0);
            var committer = output.committer(context);
            committer.setupJob(context);
            try {
                int tasks = runJob.applyAsInt(output);
                committer.commitJob(context);
                int files = system.listStatus(path, file -> file.getName().startsWith("part-")).length;
                if (files < tasks) {
                    throw new IOException(
                            "the driver sees only %d of the %d files that the tasks wrote. Save to a file system that all nodes share."
                                    .formatted(files, tasks));
                }
            } catch (IOException | RuntimeException | Error failure) {
                // A job that was cancelled by an interrupt must be cleaned up too.
                boolean interrupted = Thread.interrupted();
                try {
                    committer.abortJob(context, JobStatus.State.FAILED);
                    system.delete(path, true);
                } catch (IOException e) {
                    failure.addSuppressed(e);
                } finally {
                    if (interrupted) {
                        Thread.currentThread().interrupt();
                    }
                }
                throw failure;
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new BobbinException("Cannot save to " + directory + ": " + e.getMessage(), e);
        }
    }

    @Override
    public byte[] consume(Flow<T> records, TaskScope task) throws Exception {
        var context = context(task.environment(), task.partition(), (int) task.id());
        var committer = committer(context);
        committer.setupTask(context);
        try {
            var file = new Path(committer.getWorkPath(), String.format(Locale.ROOT, "part-%05d", task.partition()));
            var system = file.getFileSystem(context.getConfiguration());
            try (var out = new BufferedWriter(new OutputStreamWriter(system.create(file, false), UTF_8), 1 << 16)) {
                records.drain(record -> {
                    if (record == null) {
                        throw new TaskAbort(
                                "A null record cannot be saved as text. Filter it out, or map it to a string.", null);
                    }
                    out.append(record.toString()).append('\n');
                });
            }
            task.awaitRightToCommit();
            committer.commitTask(context);
            return new byte[0];
        } catch (Exception | Error failure) {
            // Hadoop's clients refuse to work on an interrupted thread.
            Thread.interrupted();
            try {
                committer.abortTask(context);
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    private TaskAttemptContext context(Environment environment, int partition, int attempt) {
        return new TaskAttemptContextImpl(
                HadoopSetup.of(environment), new TaskAttemptID(jobName, 0, TaskType.MAP, partition, attempt));
    }

    private PathOutputCommitter committer(TaskAttemptContext context) throws IOException {
        return PathOutputCommitterFactory.createCommitter(new Path(URI.create(directoryUri)), context);
    }
}
