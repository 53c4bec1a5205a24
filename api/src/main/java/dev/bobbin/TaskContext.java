package dev.bobbin;

import dev.bobbin.spi.CurrentTask;
import java.util.Optional;

/** Tells a function which task is calling it. */
public interface TaskContext {
    /**
     * Returns the context of the task that this thread is running.
     *
     * @throws IllegalStateException outside a task
     */
    static TaskContext current() {
        return CurrentTask.CONTEXT.orElseThrow(() -> new IllegalStateException(
                "This thread is not running a task. Call TaskContext.current() inside a function given to a dataset."));
    }

    /** Returns the index of the partition that this task delivers, from 0. */
    int partition();

    /** Returns how many attempts at this task were started before this one. */
    int attempt();

    /** Returns the executor's number as text or, in local mode, {@code driver}. */
    String executorId();

    /**
     * Returns the full name of the file that the current record came from, which shows directories such as {@code
     * dt=2027-01-05}. Ask straight after the read, before any cache or shuffle.
     */
    Optional<String> inputFile();

    /** Returns what {@link Bobbin#setLocalProperty} gave the thread that started the job. */
    Optional<String> getLocalProperty(String key);

    /**
     * Closes the resource when the task ends, however it ends, and returns it. This suits a connection that the
     * iterator of {@code mapPartitions} goes on using. If closing fails, so does the task.
     */
    <C extends AutoCloseable> C closeAtEnd(C resource);
}
