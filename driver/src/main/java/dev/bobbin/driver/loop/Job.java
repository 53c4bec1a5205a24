package dev.bobbin.driver.loop;

import dev.bobbin.JobStatus;
import dev.bobbin.common.protocol.JobProperties;
import dev.bobbin.scheduler.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One action on its way through the event loop. */
public final class Job {
    /** What its tasks are for. */
    public enum Purpose {
        /** They only return results, so running them again does no harm. */
        RESULTS,
        /** As that, for a look ahead at the data. They add nothing to accumulators. */
        SURVEY,
        /** They write, or call the program for its effects. */
        EFFECTS
    }

    /** How a job ended. */
    public sealed interface Ending {
        /** Each partition's result. */
        record Finished(byte[][] results) implements Ending {}

        record Failed(Failure failure) implements Ending {}

        record Cancelled(String reason) implements Ending {}
    }

    final List<StageWork> stages;
    final Purpose purpose;
    final Map<String, String> properties;
    private final CompletableFuture<Ending> ending = new CompletableFuture<>();

    // Owned by the event loop.
    final byte[][] results;
    long resultBytes;
    int id;

    /** Makes a job of stages, parents first. */
    public Job(List<StageWork> stages, Purpose purpose, Map<String, String> properties) {
        this.stages = stages;
        this.purpose = purpose;
        this.properties = properties;
        this.results = new byte[stages.getLast().plan.partitions()][];
    }

    public static Set<String> tagsIn(Map<String, String> properties) {
        var tags = properties.get(JobProperties.TAGS);
        return tags == null ? Set.of() : Set.copyOf(List.of(tags.split(",")));
    }

    public Optional<String> group() {
        return Optional.ofNullable(properties.get(JobProperties.GROUP));
    }

    public Set<String> tags() {
        return tagsIn(properties);
    }

    public CompletableFuture<Ending> ending() {
        return ending;
    }

    int resultStage() {
        return stages.getLast().plan.id();
    }

    String name() {
        return stages.getLast().plan.name();
    }

    JobStatus status(JobStatus.State state) {
        var progress = new ArrayList<JobStatus.Stage>();
        for (var stage : stages) {
            progress.add(new JobStatus.Stage(stage.plan.id(), stage.plan.name(), stage.tasks(), stage.delivered));
        }
        return new JobStatus(
                id,
                properties.getOrDefault(JobProperties.DESCRIPTION, name()),
                group(),
                tags(),
                state,
                Collections.unmodifiableList(progress));
    }

    @Override
    public String toString() {
        return "The job for " + name();
    }
}
