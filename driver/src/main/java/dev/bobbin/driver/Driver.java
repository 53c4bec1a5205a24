package dev.bobbin.driver;

import static java.util.stream.Collectors.joining;

import dev.bobbin.Accumulator;
import dev.bobbin.BinaryFile;
import dev.bobbin.Bobbin;
import dev.bobbin.Broadcast;
import dev.bobbin.DoubleAccumulator;
import dev.bobbin.ExecutorStatus;
import dev.bobbin.JobStatus;
import dev.bobbin.LongAccumulator;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import dev.bobbin.RemoteExecutorService;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Logging;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.protocol.JobProperties;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.driver.dataset.Context;
import dev.bobbin.driver.dataset.Datasets;
import dev.bobbin.driver.hadoop.HadoopDatasets;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.loop.Job;
import dev.bobbin.driver.plan.Checkpoints;
import dev.bobbin.driver.plan.JobRunner;
import dev.bobbin.driver.plan.LocalProperties;
import dev.bobbin.driver.plan.Planner;
import dev.bobbin.driver.plan.Reclaimer;
import dev.bobbin.driver.service.CallService;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.file.FileForms;
import dev.bobbin.engine.file.HadoopSetup;
import dev.bobbin.engine.file.ObjectFiles;
import dev.bobbin.engine.shared.Accumulators;
import dev.bobbin.engine.shared.Tally;
import dev.bobbin.function.Reducer;
import dev.bobbin.scheduler.Policy;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running {@link Bobbin}. */
final class Driver implements Bobbin {
    private final Instant startTime = Instant.now();
    private final Environment environment;
    private final Policy policy;
    private final EventLoop loop;
    private final Reclaimer reclaimer = new Reclaimer();
    private final LocalProperties properties = new LocalProperties();
    private final Planner planner;
    private final Checkpoints checkpoints;
    private final JobRunner jobs;
    private final Datasets datasets;
    private final Sharing sharing;
    private volatile @Nullable HadoopDatasets hadoop;

    Driver(Environment environment, Policy policy, EventLoop loop, List<Item> items, Scratch scratch) {
        this.environment = environment;
        this.policy = policy;
        this.loop = loop;
        planner = new Planner(environment.settings(), loop, reclaimer);
        checkpoints = new Checkpoints(environment, this::hadoopOverrides, reclaimer);
        jobs = new JobRunner(environment, loop, planner, properties, checkpoints, reclaimer);
        datasets = new Datasets(new Context(
                this, environment, planner, jobs, checkpoints, this::hadoopOverrides, new CopyOnWriteArrayList<>()));
        sharing = new Sharing(environment, loop, reclaimer, items, scratch);
    }

    @Override
    public <T extends @Nullable Object> Rdd<T> parallelize(Collection<? extends T> values, int partitions) {
        return datasets.<T>parallelize(values, partitions);
    }

    @Override
    public <T extends @Nullable Object> Rdd<T> union(List<? extends Rdd<T>> parts) {
        return datasets.<T>union(parts);
    }

    @Override
    public Rdd<String> textFile(String paths, int minPartitions, Charset charset) {
        return datasets.read(paths, new FileForms.Lines(paths, charset.name()), minPartitions, Map.of());
    }

    @Override
    public PairRdd<String, String> wholeTextFiles(String paths, int minPartitions, Charset charset) {
        return PairRdd.from(
                datasets.read(paths, new FileForms.WholeText(paths, charset.name()), minPartitions, Map.of()));
    }

    @Override
    public PairRdd<String, BinaryFile> binaryFiles(String paths, int minPartitions) {
        var settings = new HashMap<>(environment.settings().under(Keys.HADOOP));
        settings.putAll(hadoopOverrides());
        return PairRdd.from(
                datasets.read(paths, new FileForms.Binaries(paths, Map.copyOf(settings)), minPartitions, Map.of()));
    }

    @Override
    public Rdd<byte[]> binaryRecords(String paths, int recordLength) {
        if (recordLength < 1) {
            throw new IllegalArgumentException("A record must have at least 1 byte, but has " + recordLength);
        }
        return datasets.read(paths, new FileForms.FixedRecords(paths, recordLength), defaultMinPartitions(), Map.of());
    }

    @Override
    public <T extends @Nullable Object> Rdd<T> objectFile(String paths, int minPartitions) {
        return datasets.read(paths, ObjectFiles.arraysIn(paths), minPartitions, Map.of())
                .<T>flatMap(ObjectFiles::<T>decode);
    }

    @Override
    public <T extends @Nullable Object> Broadcast<T> broadcast(T value) {
        return sharing.<T>broadcast(value, jobs.site());
    }

    @Override
    public RemoteExecutorService executorService() {
        return new CallService(environment, loop, planner.stagesForCalls(), properties);
    }

    @Override
    public List<ExecutorStatus> executors() {
        return loop.executors();
    }

    @Override
    public LongAccumulator longAccumulator(String name) {
        return new Accumulators.Longs(tally(name, new long[2], Accumulators.Longs::merge));
    }

    @Override
    public DoubleAccumulator doubleAccumulator(String name) {
        return new Accumulators.Doubles(tally(name, new double[2], Accumulators.Doubles::merge));
    }

    @Override
    public <T extends @Nullable Object> Accumulator<T, List<T>> collectionAccumulator(String name) {
        return new Accumulators.Listed<T>(this.<List<T>>tally(name, new ArrayList<T>(), Accumulators.Listed::<T>merge));
    }

    @Override
    public <T extends @Nullable Object> Accumulator<T, T> accumulator(String name, T zero, Reducer<T> merge) {
        return new Accumulators.Merged<T>(this.<T>tally(name, zero, merge));
    }

    @Override
    public void addFile(String path) {
        sharing.add(path, false, hadoopOverrides());
    }

    @Override
    public void addJar(String path) {
        sharing.add(path, true, hadoopOverrides());
    }

    @Override
    public List<String> jars() {
        return sharing.jars();
    }

    @Override
    public void setCheckpointDir(String directory) {
        checkpoints.setDirectory(directory);
    }

    @Override
    public Optional<String> getCheckpointDir() {
        return checkpoints.directory();
    }

    @Override
    public Map<Integer, Rdd<?>> getPersistentRDDs() {
        var persisted = new TreeMap<Integer, Rdd<?>>();
        planner.persisted().forEach(node -> persisted.put(node.id, datasets.of(node)));
        return persisted;
    }

    @Override
    public int defaultParallelism() {
        var allocation = policy.allocation();
        return environment
                .settings()
                .find(Keys.DEFAULT_PARALLELISM)
                .orElse(Math.max(isLocal() ? 1 : 2, allocation.initial() * allocation.executorCores()));
    }

    @Override
    public Optional<String> setting(String key) {
        return environment.settings().text(key);
    }

    @Override
    public Map<String, String> getConf() {
        return environment.settings().asMap();
    }

    @Override
    public boolean isLocal() {
        return Master.of(environment.settings()) instanceof Master.Local;
    }

    @Override
    public String appName() {
        return environment.settings().find(Keys.APP_NAME).orElse("Bobbin");
    }

    @Override
    public String user() {
        return HadoopSetup.user();
    }

    @Override
    public String version() {
        return Installation.version();
    }

    @Override
    public Instant startTime() {
        return startTime;
    }

    @Override
    public void setLogLevel(String level) {
        Logging.setLevel(level);
        properties.setLogLevel(level);
    }

    @Override
    public List<JobStatus> statusTracker() {
        return loop.statuses();
    }

    @Override
    public void setLocalProperty(String key, @Nullable String value) {
        properties.set(JobProperties.canonical(key), value);
    }

    @Override
    public Optional<String> getLocalProperty(String key) {
        return properties.get(JobProperties.canonical(key));
    }

    @Override
    public void setJobGroup(String group) {
        properties.set(JobProperties.GROUP, group);
    }

    @Override
    public void clearJobGroup() {
        properties.set(JobProperties.GROUP, null);
        setJobDescription(null);
    }

    @Override
    public void setJobDescription(@Nullable String description) {
        properties.set(JobProperties.DESCRIPTION, description);
    }

    @Override
    public void setPool(String pool) {
        properties.set(JobProperties.POOL, pool);
    }

    @Override
    public void setInterruptOnCancel(boolean interrupt) {
        properties.set(JobProperties.INTERRUPT, Boolean.toString(interrupt));
    }

    @Override
    public void addJobTag(String tag) {
        if (tag.isEmpty() || tag.contains(",")) {
            throw new IllegalArgumentException("A tag must not be empty or hold a comma, but is \"" + tag + "\"");
        }
        setTags(Stream.concat(getJobTags().stream(), Stream.of(tag)));
    }

    @Override
    public void removeJobTag(String tag) {
        setTags(getJobTags().stream().filter(other -> !other.equals(tag)));
    }

    @Override
    public Set<String> getJobTags() {
        return Job.tagsIn(properties.forJob());
    }

    @Override
    public void setCallSite(String site) {
        properties.set(JobProperties.CALL_SITE, site);
    }

    @Override
    public void clearCallSite() {
        properties.set(JobProperties.CALL_SITE, null);
    }

    @Override
    public void cancelJobGroup(String group) {
        loop.cancel(job -> job.group().equals(Optional.of(group)), "its group, " + group + ", was cancelled");
    }

    @Override
    public void cancelJobsWithTag(String tag) {
        loop.cancel(job -> job.tags().contains(tag), "jobs with its tag, " + tag + ", were cancelled");
    }

    @Override
    public void cancelAllJobs() {
        loop.cancel(_ -> true, "all jobs were cancelled");
    }

    @Override
    public void close() {
        try (reclaimer;
                sharing;
                checkpoints) {
            loop.close();
        }
    }

    synchronized HadoopDatasets hadoop() {
        var made = hadoop != null ? hadoop : new HadoopDatasets(datasets, environment, defaultMinPartitions());
        hadoop = made;
        return made;
    }

    private Map<String, String> hadoopOverrides() {
        var made = hadoop;
        return made == null ? Map.of() : made.overrides();
    }

    private <S extends @Nullable Object> Tally<S> tally(String name, S zero, Reducer<S> merge) {
        return loop.totals().<S>create(name, zero, merge, Reclaimer::whenUnreachable);
    }

    private void setTags(Stream<String> tags) {
        var joined = tags.distinct().collect(joining(","));
        properties.set(JobProperties.TAGS, joined.isEmpty() ? null : joined);
    }
}
