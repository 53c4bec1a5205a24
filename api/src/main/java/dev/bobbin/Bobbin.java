package dev.bobbin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.function.Reducer;
import dev.bobbin.spi.DriverProvider;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
 * <p>It is thread-safe, and several may live in one JVM. {@code dev.bobbin.hadoop.Hadoop} reads and writes Hadoop's
 * formats.
 *
 * <p>A parameter named {@code paths} takes files, directories and globs on any Hadoop file system, separated by commas.
 * Names that start with {@code _} or {@code .} are skipped, and directories such as {@code dt=2027-01-05} are entered.
 * The files are listed when they are first needed. Small ones share a partition.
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
        return DriverProvider.get().start(settings);
    }

    /**
     * Returns where a file that was shipped with the program lies on this machine, in the program and in tasks alike.
     *
     * @throws BobbinException if no file of that name was shipped
     */
    static Path file(String name) {
        return DriverProvider.get().file(name);
    }

    /** Returns the path of the jar that a class was loaded from, if it came from one. */
    static Optional<String> jarOfClass(Class<?> type) {
        return Optional.ofNullable(type.getProtectionDomain().getCodeSource())
                .map(source -> URI.create(source.getLocation().toString()).getPath())
                .filter(path -> path.endsWith(".jar"));
    }

    /** Returns {@link #jarOfClass} for the object's class. */
    static Optional<String> jarOfObject(Object object) {
        return jarOfClass(object.getClass());
    }

    /** Makes a dataset of a copy of {@code values}, in {@link #defaultParallelism()} partitions. */
    default <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values) {
        return parallelize(values, defaultParallelism());
    }

    /** Makes a dataset of a copy of {@code values}, cut in order into partitions of nearly equal size. */
    <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values, int partitions);

    /** As {@link #parallelize(Collection)}, for pairs. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> parallelizePairs(
            Collection<Pair<K, V>> pairs) {
        return parallelizePairs(pairs, defaultParallelism());
    }

    /** As {@link #parallelize(Collection, int)}, for pairs. */
    default <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> parallelizePairs(
            Collection<Pair<K, V>> pairs, int partitions) {
        return PairRdd.from(this.<Pair<K, V>>parallelize(pairs, partitions));
    }

    /** As {@link #parallelize(Collection)}, for numbers. */
    default DoubleRdd parallelizeDoubles(Collection<Double> numbers) {
        return parallelizeDoubles(numbers, defaultParallelism());
    }

    /** As {@link #parallelize(Collection, int)}, for numbers. */
    default DoubleRdd parallelizeDoubles(Collection<Double> numbers, int partitions) {
        return DoubleRdd.from(parallelize(numbers, partitions));
    }

    /** Makes a dataset with no partitions. */
    default <T extends @Nullable Object> Rdd<T> emptyRDD() {
        return union(List.<Rdd<T>>of());
    }

    /** Joins any number of datasets end to end, as {@link Rdd#union} does for two. */
    <T extends @Nullable Object> Rdd<T> union(List<? extends Rdd<T>> datasets);

    /** Reads UTF-8 text as {@link #textFile(String, int, Charset)} does, into at least {@link #defaultMinPartitions}. */
    default Rdd<String> textFile(String paths) {
        return textFile(paths, defaultMinPartitions());
    }

    /** Reads UTF-8 text as {@link #textFile(String, int, Charset)} does. */
    default Rdd<String> textFile(String paths, int minPartitions) {
        return textFile(paths, minPartitions, UTF_8);
    }

    /**
     * Reads the lines of text files. Lines end at LF, CR or CRLF, and a byte order mark is dropped. Files that end in
     * {@code .gz}, {@code .bz2}, {@code .zst} or the suffix of another Hadoop codec are decompressed. Bytes that are not
     * text in the charset fail the job, unless {@code bobbin.files.replaceMalformedText} is set.
     *
     * @param minPartitions how many partitions to aim for at least; there is otherwise about one for each block
     */
    Rdd<String> textFile(String paths, int minPartitions, Charset charset);

    /** Reads UTF-8 files as {@link #wholeTextFiles(String, int, Charset)} does. */
    default PairRdd<String, String> wholeTextFiles(String paths) {
        return wholeTextFiles(paths, defaultMinPartitions());
    }

    /** Reads UTF-8 files as {@link #wholeTextFiles(String, int, Charset)} does. */
    default PairRdd<String, String> wholeTextFiles(String paths, int minPartitions) {
        return wholeTextFiles(paths, minPartitions, UTF_8);
    }

    /** Gives the full name and the whole text of each file, decompressed and decoded as {@code textFile} does. */
    PairRdd<String, String> wholeTextFiles(String paths, int minPartitions, Charset charset);

    /** As {@link #binaryFiles(String, int)}, with {@link #defaultMinPartitions}. */
    default PairRdd<String, BinaryFile> binaryFiles(String paths) {
        return binaryFiles(paths, defaultMinPartitions());
    }

    /** Gives the full name of each file, and a means to read it. */
    PairRdd<String, BinaryFile> binaryFiles(String paths, int minPartitions);

    /** Cuts files into records of {@code recordLength} bytes. A file that ends within a record fails the job. */
    Rdd<byte[]> binaryRecords(String paths, int recordLength);

    /** As {@link #objectFile(String, int)}, with {@link #defaultMinPartitions}. */
    default <T extends @Nullable Object> Rdd<T> objectFile(String paths) {
        return objectFile(paths, defaultMinPartitions());
    }

    /** Reads what {@link Rdd#saveAsObjectFile} wrote. It uses Java serialization, so read only files that you trust. */
    <T extends @Nullable Object> Rdd<T> objectFile(String paths, int minPartitions);

    /** Returns a new service that runs plain tasks on the executors. Shutting it down affects no other. */
    RemoteExecutorService executorService();

    /** Returns the executors that are ready for tasks at this moment. */
    List<ExecutorStatus> executors();

    /** Shares a value with all tasks. Executors get a copy of it as it is now, and pass large ones to each other. */
    <T extends @Nullable Object> Broadcast<T> broadcast(T value);

    /** Makes an accumulator that sums whole numbers. */
    LongAccumulator longAccumulator(String name);

    /** Makes an accumulator that sums floating-point numbers. */
    DoubleAccumulator doubleAccumulator(String name);

    /** Makes an accumulator that lists what is added, in the order in which tasks finish. */
    <T extends @Nullable Object> Accumulator<T, List<T>> collectionAccumulator(String name);

    /**
     * Makes an accumulator of your own kind.
     *
     * @param zero the total of nothing; each task starts from a copy
     * @param merge an associative and commutative function
     */
    <T extends @Nullable Object> Accumulator<T, T> accumulator(String name, T zero, Reducer<T> merge);

    /**
     * Ships a file, from this machine or any Hadoop file system, to the tasks of later jobs. {@link #file} finds it by
     * the last part of its path.
     *
     * @throws BobbinException if it cannot be read, or a different file already has its name
     */
    void addFile(String path);

    /** Ships a jar as {@link #addFile} does, and puts it on the class path of tasks. */
    void addJar(String path);

    /** Returns the program's jars, with those added since. */
    List<String> jars();

    /** Names a directory that all nodes share, for {@link Rdd#checkpoint}. What is put there is deleted on close. */
    void setCheckpointDir(String directory);

    /** Returns the directory that was last named for checkpoints. */
    Optional<String> getCheckpointDir();

    /** Returns the datasets that are persisted and that the program can still reach, by {@link Rdd#id}. */
    Map<Integer, Rdd<?>> getPersistentRDDs();

    /** Returns {@code bobbin.default.parallelism} or, if that is unset, the number of cores asked for. */
    int defaultParallelism();

    /** Returns how many partitions a file is read into at least: two, if there are two cores. */
    default int defaultMinPartitions() {
        return Math.min(defaultParallelism(), 2);
    }

    /** Returns the value that was given for a setting, under either spelling, or else its default. */
    Optional<String> setting(String key);

    /** Returns the settings that were given, by their {@code bobbin.*} keys. */
    Map<String, String> getConf();

    /** Returns the master, such as {@code yarn} or {@code local[2]}. */
    default String master() {
        return setting("bobbin.master").orElseThrow();
    }

    /** Returns whether tasks run in this JVM. */
    boolean isLocal();

    /** Returns the application's name. */
    String appName();

    /** Returns the name under which files are read and written. */
    String user();

    /** Returns Bobbin's version. */
    String version();

    /** Returns when this was started. */
    Instant startTime();

    /**
     * Sets how much the program and its libraries log through SLF4J, here and in the tasks of later jobs.
     *
     * @param level {@code ALL}, {@code TRACE}, {@code DEBUG}, {@code INFO}, {@code WARN}, {@code ERROR}, {@code FATAL} or
     *     {@code OFF}
     */
    void setLogLevel(String level);

    /** Returns the running jobs and the last hundred that ended, oldest first. */
    List<JobStatus> statusTracker();

    /**
     * Attaches a property to the jobs that this thread starts from now on, and to those of threads that it starts. Tasks
     * read it from their {@link TaskContext}. Null removes it. The group, pool, description and tags of jobs are passed on
     * in the same way.
     */
    void setLocalProperty(String key, @Nullable String value);

    /** Returns what {@link #setLocalProperty} gave this thread. */
    Optional<String> getLocalProperty(String key);

    /** Puts this thread's jobs into a group. */
    void setJobGroup(String group);

    /** Puts this thread's jobs into a group, and describes them. */
    default void setJobGroup(String group, String description) {
        setJobGroup(group);
        setJobDescription(description);
    }

    /** Ends the effect of {@link #setJobGroup} and of {@link #setJobDescription}. */
    void clearJobGroup();

    /** Describes this thread's jobs in their {@link JobStatus}. Null removes the description. */
    void setJobDescription(@Nullable String description);

    /** Sends this thread's jobs to a pool of the FAIR scheduler. */
    void setPool(String pool);

    /**
     * Says whether cancelling this thread's jobs interrupts their tasks, as it does by default. If not, a task stops at
     * its next record.
     */
    void setInterruptOnCancel(boolean interrupt);

    /** Adds a tag, which must not be empty or hold a comma, to this thread's jobs. */
    void addJobTag(String tag);

    /** Takes a tag from this thread's later jobs. */
    void removeJobTag(String tag);

    /** Returns the tags that this thread's jobs get. */
    Set<String> getJobTags();

    /** Takes all tags from this thread's later jobs. */
    default void clearJobTags() {
        getJobTags().forEach(this::removeJobTag);
    }

    /** Names this thread's datasets and jobs in messages by {@code site}, in place of their source line. */
    void setCallSite(String site);

    /** Ends the effect of {@link #setCallSite}. */
    void clearCallSite();

    /** Stops the running jobs of a group. Their actions throw {@link JobCancelledException}. */
    void cancelJobGroup(String group);

    /** Stops the running jobs that have the tag. Their actions throw {@link JobCancelledException}. */
    void cancelJobsWithTag(String tag);

    /** Stops all running jobs. Their actions throw {@link JobCancelledException}. */
    void cancelAllJobs();

    /** Calls {@link #close}. */
    default void stop() {
        close();
    }

    /** Cancels what still runs and releases the executors. Closing again does nothing. */
    @Override
    void close();
}
