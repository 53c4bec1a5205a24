package dev.bobbin.spi;

import dev.bobbin.TaskContext;

/** Where an executor leaves the value of {@link TaskContext#current}. */
public final class CurrentTask {
    /** Bound while a task runs. */
    public static final ScopedValue<TaskContext> CONTEXT = ScopedValue.newInstance();

    private CurrentTask() {}
}
