package dev.bobbin;

import dev.bobbin.spi.DriverProvider;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * A program's handle on its executors, and the source of its datasets.
 *
 * {@snippet :
 * try (var bobbin = Bobbin.start()) {
 *     long lines = bobbin.textFile("logs/").count();
 * }
 * }
 *
 * <p>It is thread-safe, and several may live in one JVM.
 */
public interface Bobbin extends AutoCloseable {
    /** Starts with the settings of {@code bobbin submit} or, outside it, on all cores of this machine. */
    static Bobbin start() {
        return start(Map.of());
    }

    /**
     * Starts as {@link #start()} does, with further settings that win over those of the command line.
     *
     * @throws BobbinException if a setting is invalid or the cluster refuses the application
     */
    static Bobbin start(Map<String, String> settings) {
        return ServiceLoader.load(DriverProvider.class, Bobbin.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new BobbinException("Only Bobbin's API is on the class path. Run the program with "
                        + "`bobbin submit`, or add the dependency dev.bobbin:bobbin."))
                .start(settings);
    }

    /** Makes a dataset of a copy of {@code values}, in {@link #defaultParallelism()} partitions. */
    default <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values) {
        return parallelize(values, defaultParallelism());
    }

    /** Makes a dataset of a copy of {@code values}, cut in order into partitions of nearly equal size. */
    <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values, int partitions);

    /** Reads text as {@link #textFile(String, int)} does, into at least two partitions if there are two cores. */
    default Rdd<String> textFile(String paths) {
        return textFile(paths, Math.min(defaultParallelism(), 2));
    }

    /**
     * Reads the lines of UTF-8 text files on any Hadoop file system. Lines end at LF, CR or CRLF.
     *
     * @param paths files, directories or globs, separated by commas; names that start with {@code _} or {@code .} are
     *     skipped
     * @param minPartitions how many partitions to aim for at least; there is otherwise about one for each block
     */
    Rdd<String> textFile(String paths, int minPartitions);

    /** Returns {@code bobbin.default.parallelism} or, if that is unset, the number of cores asked for. */
    int defaultParallelism();

    /** Returns the value that was given for a setting, under either spelling, or else its default. */
    Optional<String> setting(String key);

    /** Puts the jobs that this thread starts from now on, and those of threads that it starts, into a group. */
    void setJobGroup(String group);

    /** Ends the effect of {@link #setJobGroup}. */
    void clearJobGroup();

    /** Sends the jobs of this thread, and of threads that it starts, to a pool of the FAIR scheduler. */
    void setPool(String pool);

    /** Interrupts the running jobs of a group. Their actions throw {@link JobCancelledException}. */
    void cancelJobGroup(String group);

    /** Interrupts all running jobs. Their actions throw {@link JobCancelledException}. */
    void cancelAllJobs();

    /** Cancels what still runs and releases the executors. Closing again does nothing. */
    @Override
    void close();
}
