package dev.bobbin.engine.file;

import dev.bobbin.engine.plan.TaskScope;
import java.io.Closeable;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** A way to cut input into pieces, on the driver, and to read the records of one, in a task. */
public interface InputForm<T extends @Nullable Object> extends Serializable {
    /** The records of one piece. */
    interface Records<T extends @Nullable Object> extends Closeable {
        boolean advance() throws Exception;

        T current() throws Exception;
    }

    List<Piece> pieces(JobConf configuration, int minPartitions) throws Exception;

    /** Returns the piece with its name, which is that of its file if it has one. Nothing is opened yet. */
    Named<T> find(byte[] description, JobConf configuration, TaskScope task) throws Exception;

    /** A piece that can be opened. */
    record Named<T extends @Nullable Object>(String name, boolean isFile, Callable<Records<T>> opener) {}
}
