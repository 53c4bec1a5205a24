package dev.bobbin.engine.file;

import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Part;
import java.io.Serializable;
import org.apache.hadoop.mapred.TaskAttemptContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.jspecify.annotations.Nullable;

/** A way to write the records of a partition, and the committer that makes them count. */
public interface OutputForm<T extends @Nullable Object> extends Serializable {
    /** On the driver, before any task. */
    default void check(TaskAttemptContext context) throws Exception {}

    OutputCommitter committer(TaskAttemptContext context) throws Exception;

    void write(Flow<T> records, TaskAttemptContext context, OutputCommitter committer, Part part) throws Exception;
}
