package dev.bobbin;

import dev.bobbin.spi.CurrentTask;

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

    /** Returns the index of the partition being computed, from 0. */
    int partition();

    /** Returns how many attempts at this task were started before this one. */
    int attempt();

    /** Returns the executor's number as text or, in local mode, {@code driver}. */
    String executorId();
}
