package dev.bobbin.engine.plan;

import dev.bobbin.TaskContext;
import dev.bobbin.common.Scratch;
import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Fetch;
import dev.bobbin.engine.block.Locator;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.LargeGroups;
import dev.bobbin.engine.shared.Surroundings;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** What the code of a stage may use while it runs as one task. */
public interface TaskScope extends TaskContext, Surroundings, LargeGroups.Holder {
    /** Fills a writer. */
    interface Filling {
        void fill(BlockWriter out) throws Exception;
    }

    /** Unique among all attempts at all tasks of this driver. */
    long id();

    Scratch scratch();

    Fetch.Access blocks();

    Locator locator();

    /** The task's fixed share of the executor's memory. */
    long memoryBytes();

    /** The limit on a packed result. */
    long maxResultBytes();

    /** Throws if the task has been killed. Every loop that makes records calls it. */
    void checkAlive();

    /** Throws also if input was lost, even if the program caught the exception. It comes before anything is published. */
    void checkSound();

    /** Closes the resource quietly when the task ends, however it ends. It must bear being closed twice. */
    <C extends Closeable> C own(C resource);

    void setInputFile(@Nullable String name);

    /** Opens one partition of a map stage's output. */
    Chunks readShuffle(int stage, int partition);

    /** Makes what is written this task's map output. */
    void writeShuffle(int partitions, long budgetBytes, Filling filling) throws Exception;

    /** Returns if this attempt may make its output visible, and throws if another has that right. */
    void awaitRightToCommit() throws InterruptedException;
}
