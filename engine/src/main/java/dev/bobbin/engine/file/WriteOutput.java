package dev.bobbin.engine.file;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.SaveOption;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Terminal;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapreduce.JobStatus;
import org.jspecify.annotations.Nullable;

/**
 * Writes a partition through a committer. The driver lets one attempt commit each.
 *
 * @param jobName unique to this write
 * @param claim for output to a directory, the address of {@link StagedDirectory#claim}
 */
public record WriteOutput<T extends @Nullable Object>(
        OutputForm<T> form,
        Map<String, String> overrides,
        String jobName,
        @Nullable String claim) implements Terminal<T> {
    private static final String DIRECTORY_KEY = org.apache.hadoop.mapreduce.lib.output.FileOutputFormat.OUTDIR;

    /** Where to save, and how. Without a directory, it is the one in the settings, if the output has one at all. */
    public record Destination(@Nullable String directory, Map<String, String> settings, Set<SaveOption> options) {}

    private interface Undo {
        void run() throws IOException;
    }

    /** Prepares the output, has {@code runJob} run the tasks, and commits. If anything fails, nothing is left. Returns the full name of the directory that was replaced, if one was. */
    public static <T extends @Nullable Object> Optional<String> save(
            OutputForm<T> form, Destination destination, Environment environment, Consumer<Terminal<T>> runJob) {
        var directory = destination.directory() != null
                ? destination.directory()
                : destination.settings().get(DIRECTORY_KEY);
        try {
            var settings = new HashMap<>(destination.settings());
            settings.putAll(Compression.settingsFor(destination.options()));
            if (directory == null) {
                new WriteOutput<T>(form, Map.copyOf(settings), newJobName(), null).run(environment, runJob);
                return Optional.empty();
            }
            var staged = new StagedDirectory(
                    directory,
                    destination.options().contains(SaveOption.OVERWRITE),
                    HadoopSetup.with(settings, environment));
            try {
                settings.put(DIRECTORY_KEY, staged.output().toString());
                new WriteOutput<T>(
                                form,
                                Map.copyOf(settings),
                                newJobName(),
                                staged.claim().toUri().toString())
                        .run(environment, runJob);
                return staged.publish();
            } catch (Exception | Error failure) {
                undo(staged::discard, failure);
                throw failure;
            }
        } catch (BobbinException | IllegalStateException e) {
            throw e;
        } catch (Exception e) {
            throw new BobbinException(
                    "Cannot save" + (directory == null ? "" : " to " + directory) + ": "
                            + requireNonNullElse(e.getMessage(), e),
                    e);
        }
    }

    @Override
    public byte[] consume(Flow<T> records, Part part) throws Exception {
        var context = Attempts.context(HadoopSetup.with(overrides, part.task().environment()), jobName, part.task());
        requireClaim(context.getJobConf());
        var committer = form.committer(context);
        committer.setupTask(context);
        try {
            form.write(records, context, committer, part);
            part.task().awaitRightToCommit();
            if (committer.needsTaskCommit(context)) {
                committer.commitTask(context);
            }
            return part.codecs().pack(List.of());
        } catch (Exception | Error failure) {
            undo(() -> committer.abortTask(context), failure);
            throw failure;
        }
    }

    private void run(Environment environment, Consumer<Terminal<T>> runJob) throws Exception {
        var context = Attempts.context(HadoopSetup.with(overrides, environment), jobName, 0, 0);
        var job = new JobContextImpl(
                context.getJobConf(), context.getTaskAttemptID().getJobID());
        form.check(context);
        var committer = form.committer(context);
        committer.setupJob(job);
        try {
            runJob.accept(this);
            committer.commitJob(job);
        } catch (IOException | RuntimeException | Error failure) {
            undo(() -> committer.abortJob(job, JobStatus.State.FAILED), failure);
            throw failure;
        }
    }

    private void requireClaim(Configuration configuration) throws IOException {
        var path = claim == null ? null : new Path(URI.create(claim));
        if (path != null && !path.getFileSystem(configuration).exists(path)) {
            throw new TaskAbort(
                    "This executor does not see " + path.getParent()
                            + ", which the driver made. Save to a file system that all nodes share, and to a place where no other job saves.",
                    null);
        }
    }

    private static String newJobName() {
        return Long.toString(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
    }

    /** Hadoop's clients refuse to work on an interrupted thread, and a cancelled job must be cleaned up too. */
    private static void undo(Undo undo, Throwable failure) {
        boolean interrupted = Thread.interrupted();
        try {
            undo.run();
        } catch (IOException | RuntimeException e) {
            failure.addSuppressed(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
