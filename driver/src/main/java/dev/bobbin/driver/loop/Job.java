package dev.bobbin.driver.loop;

import dev.bobbin.scheduler.Failure;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One action on its way through the event loop. */
public final class Job {
    /** How a job ended. */
    public sealed interface Ending {
        /** Each partition's result. */
        record Finished(byte[][] results) implements Ending {}

        record Failed(Failure failure) implements Ending {}

        record Cancelled(String reason) implements Ending {}
    }

    final List<StageWork> stages;
    final String pool;
    final boolean pure;
    private final @Nullable String group;
    private final CompletableFuture<Ending> ending = new CompletableFuture<>();

    // Owned by the event loop.
    final byte[][] results;
    long resultBytes;
    int id;

    /** Makes a job of stages, parents first. It is {@code pure} if its tasks only return results. */
    public Job(List<StageWork> stages, String pool, @Nullable String group, boolean pure) {
        this.stages = stages;
        this.pool = pool;
        this.group = group;
        this.pure = pure;
        this.results = new byte[stages.getLast().plan().partitions()][];
    }

    public @Nullable String group() {
        return group;
    }

    public CompletableFuture<Ending> ending() {
        return ending;
    }

    int resultStage() {
        return stages.getLast().plan().id();
    }

    @Override
    public String toString() {
        return "The job for " + stages.getLast().plan().name();
    }
}
