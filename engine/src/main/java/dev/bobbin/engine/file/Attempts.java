package dev.bobbin.engine.file;

import dev.bobbin.engine.plan.TaskScope;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptContextImpl;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;

/** Presents a task to Hadoop's formats and committers as an attempt of MapReduce, in a way that suits both APIs. */
final class Attempts {
    private Attempts() {}

    /** Formats of the new API count what they do, and some need this very class for it. */
    static TaskAttemptContext forNewApi(TaskAttemptContext context) {
        return new org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl(
                context.getConfiguration(), context.getTaskAttemptID());
    }

    /** The task's number tells attempts apart, even those of a stage that was started again. */
    static TaskAttemptContextImpl context(JobConf configuration, String jobName, TaskScope task) {
        return context(configuration, jobName, task.partition(), (int) (task.id() % Integer.MAX_VALUE));
    }

    static TaskAttemptContextImpl context(JobConf configuration, String jobName, int partition, int attempt) {
        var id = new TaskAttemptID(jobName, 0, TaskType.REDUCE, partition, attempt);
        configuration.set(MRJobConfig.ID, id.getJobID().toString());
        configuration.set(MRJobConfig.TASK_ID, id.getTaskID().toString());
        configuration.set(MRJobConfig.TASK_ATTEMPT_ID, id.toString());
        configuration.setBoolean(MRJobConfig.TASK_ISMAP, false);
        configuration.setInt(MRJobConfig.TASK_PARTITION, partition);
        return new TaskAttemptContextImpl(configuration, id);
    }
}
