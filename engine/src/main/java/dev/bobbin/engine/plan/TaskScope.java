package dev.bobbin.engine.plan;

import dev.bobbin.TaskContext;
import dev.bobbin.common.Scratch;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.flow.PairSink;
import dev.bobbin.engine.shuffle.PartitionedWriter;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the code of a stage may use while it runs as one task. */
public interface TaskScope extends TaskContext {
    /** Unique among all attempts at all tasks of this driver. */
    long id();

    /** What the driver told the source about this partition. */
    byte[] split();

    Environment environment();

    Scratch scratch();

    /** How much each table or buffer of the task may hold. It is the same for every attempt. */
    long budgetBytes();

    /** The limit on a packed result. */
    long maxResultBytes();

    /** Throws if the task has been killed. Every loop that makes records calls it. */
    void checkAlive();

    /** Closes the resource when the task ends, however it ends. */
    <C extends Closeable> C own(C resource);

    /** Gives this task's partition of a map stage's output to the sink. */
    <K extends @Nullable Object, V extends @Nullable Object> void readShuffle(int stage, PairSink<K, V> sink)
            throws Exception;

    /** Makes what was written this task's map output. */
    void publishShuffle(PartitionedWriter writer) throws IOException;

    /** Returns if this attempt may make its output visible, and throws if another has that right. */
    void awaitRightToCommit() throws InterruptedException;
}
