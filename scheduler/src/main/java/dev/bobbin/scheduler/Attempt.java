package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Command.ShuffleLocations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One launch of a task, from the command until its executor reports the end or is lost. */
final class Attempt {
    final long id;
    final TaskSet set;
    final int partition;
    final Worker worker;
    /** Where it was told to find its input. */
    final List<ShuffleLocations> inputs;

    long startedAt;
    /** Once set, nothing that the attempt reports counts. */
    boolean killed;
    /** The other live attempt at this partition, while it is being speculated on. */
    @Nullable
    Attempt twin;

    Attempt(long id, TaskSet set, int partition, Worker worker) {
        this.id = id;
        this.set = set;
        this.partition = partition;
        this.worker = worker;
        this.inputs = set.inputs;
    }
}
