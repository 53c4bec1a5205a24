package dev.bobbin.common.settings;

import static dev.bobbin.common.settings.Types.BYTES;
import static dev.bobbin.common.settings.Types.COUNT;
import static dev.bobbin.common.settings.Types.FACTOR;
import static dev.bobbin.common.settings.Types.FLAG;
import static dev.bobbin.common.settings.Types.FRACTION;
import static dev.bobbin.common.settings.Types.LIST;
import static dev.bobbin.common.settings.Types.MEMORY;
import static dev.bobbin.common.settings.Types.MILLISECONDS;
import static dev.bobbin.common.settings.Types.POSITIVE;
import static dev.bobbin.common.settings.Types.SECONDS;
import static dev.bobbin.common.settings.Types.TEXT;
import static dev.bobbin.common.settings.Types.WORDS;
import static dev.bobbin.common.settings.Types.choice;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Every setting. docs/settings.md is generated from these definitions. */
public final class Keys {
    private static final SequencedMap<String, Setting<?>> ALL = new LinkedHashMap<>();

    /** Prefixes whose keys are passed on. */
    public static final String HADOOP = "bobbin.hadoop.";

    public static final String EXECUTOR_ENVIRONMENT = "bobbin.executorEnv.";
    public static final String MASTER_ENVIRONMENT = "bobbin.yarn.appMasterEnv.";

    public static final Setting<String> MASTER = define("master", TEXT, "local[*]", "Where to run.");
    public static final Setting<DeployMode> DEPLOY_MODE = define(
            "submit.deployMode",
            choice(Map.of("client", DeployMode.CLIENT, "cluster", DeployMode.CLUSTER)),
            null,
            "Whether the driver runs here (client, the default) or in the cluster.");
    public static final Setting<String> APP_NAME =
            define("app.name", TEXT, null, "The name that YARN shows. Unset, it is the main class.");
    public static final Setting<List<String>> JARS =
            define("jars", LIST, "", "Further jars for the driver and the executors.");

    public static final Setting<Long> DRIVER_MEMORY =
            define("driver.memory", MEMORY, "1g", "The driver's heap. Unset in client mode, the JVM chooses.");
    public static final Setting<Long> DRIVER_OVERHEAD = define(
            "driver.memoryOverhead",
            MEMORY,
            null,
            "Container memory beyond the heap. Unset, a tenth of the heap and at least 384m.");
    public static final Setting<List<String>> DRIVER_JAVA_OPTIONS =
            define("driver.extraJavaOptions", WORDS, "", "Options for the driver's JVM.");
    public static final Setting<String> DRIVER_HOST = define(
            "driver.host",
            TEXT,
            null,
            "The address that the driver listens on. Unset, the one that leads to the ResourceManager.");
    public static final Setting<Long> MAX_RESULT_SIZE = define(
            "driver.maxResultSize",
            BYTES,
            "1g",
            "The most that one job may bring to the driver, packed; 0 for no limit.");

    public static final Setting<Integer> EXECUTORS =
            define("executor.instances", POSITIVE, "2", "How many executors to ask for.");
    public static final Setting<Integer> EXECUTOR_CORES =
            define("executor.cores", POSITIVE, "1", "Cores of each executor.");
    public static final Setting<Long> EXECUTOR_MEMORY =
            define("executor.memory", MEMORY, "1g", "The heap of each executor.");
    public static final Setting<Long> EXECUTOR_OVERHEAD =
            define("executor.memoryOverhead", MEMORY, null, "As for the driver.");
    public static final Setting<List<String>> EXECUTOR_JAVA_OPTIONS =
            define("executor.extraJavaOptions", WORDS, "", "Options for the executors' JVMs.");
    public static final Setting<Integer> MAX_EXECUTOR_FAILURES = define(
            "executor.maxNumFailures",
            POSITIVE,
            null,
            "How many executors in a row may fail to start. Unset, twice their number and at least 3.");
    public static final Setting<Double> MEMORY_FRACTION = define(
            "memory.fraction",
            FRACTION,
            "0.6",
            "The share of an executor's heap for shuffle, sort, aggregation and cache; what does not fit goes to disk.");
    public static final Setting<Boolean> REPLACE_MALFORMED_TEXT = define(
            "files.replaceMalformedText",
            FLAG,
            "false",
            "Whether bytes that are not text become U+FFFD. Otherwise they fail the job.");
    public static final Setting<Duration> NETWORK_TIMEOUT =
            define("network.timeout", SECONDS, "120s", "How long a peer may be silent before it counts as lost.");
    public static final Setting<Long> MAX_TASK_SIZE =
            define("rpc.message.maxSize", MEMORY, "128m", "The most that a stage's functions may capture, serialized.");
    public static final Setting<Integer> DEFAULT_PARALLELISM = define(
            "default.parallelism", POSITIVE, null, "Partitions of `parallelize` and of shuffles that name no number.");

    public static final Setting<String> QUEUE = define("yarn.queue", TEXT, "default", "The YARN queue.");
    public static final Setting<Boolean> UNMANAGED_MASTER = define(
            "yarn.unmanagedAM.enabled",
            FLAG,
            "false",
            "In client mode, negotiate from the client and save the master's container.");
    public static final Setting<Long> MASTER_MEMORY =
            define("yarn.am.memory", MEMORY, "256m", "The heap of the ApplicationMaster.");
    public static final Setting<String> STAGING_DIRECTORY = define(
            "yarn.stagingDir",
            TEXT,
            null,
            "Where to upload, in a folder named for the user. Unset, the user's home on the default file system.");
    public static final Setting<String> NODE_JAVA_HOME = define(
            "yarn.javaHome",
            TEXT,
            null,
            "A Java 25 that is installed on every node, to use in place of shipping the client's.");
    public static final Setting<String> JAVA_ARCHIVE = define(
            "yarn.javaArchive",
            TEXT,
            null,
            "A .tar.gz, .tgz, .tar or .zip of a Java 25 for the nodes, to ship in place of the client's.");

    public static final Setting<Integer> TASK_CPUS =
            define("task.cpus", POSITIVE, "1", "Cores that each task occupies.");
    public static final Setting<Integer> MAX_TASK_FAILURES = define(
            "task.maxFailures",
            POSITIVE,
            "4",
            "Failures of one task that fail its job. In local mode the master URL sets it, and the default is 1.");
    public static final Setting<Duration> KILL_TIMEOUT = define(
            "task.reaper.killTimeout",
            MILLISECONDS,
            "10s",
            "How long a cancelled task may take to stop before its executor is replaced.");
    public static final Setting<Integer> MAX_STAGE_ATTEMPTS = define(
            "stage.maxConsecutiveAttempts",
            POSITIVE,
            "4",
            "How often a stage may find the output of live executors unreadable.");
    public static final Setting<Boolean> FAIR = define(
            "scheduler.mode",
            choice(Map.of("fifo", false, "fair", true)),
            "FIFO",
            "Whether jobs get cores in order or share them.");
    public static final Setting<String> POOL_FILE = define(
            "scheduler.allocation.file",
            TEXT,
            null,
            "The pools of the FAIR scheduler. Unset, `fairscheduler.xml` in the program's jars, if there is one.");
    public static final Setting<Duration> LOCALITY_WAIT =
            define("locality.wait", MILLISECONDS, "3s", "The longest wait at each level of locality.");
    public static final Setting<Duration> PROCESS_WAIT =
            define("locality.wait.process", MILLISECONDS, null, "The wait for an executor, if it is to differ.");
    public static final Setting<Duration> NODE_WAIT =
            define("locality.wait.node", MILLISECONDS, null, "The wait for a host, if it is to differ.");
    public static final Setting<Duration> RACK_WAIT =
            define("locality.wait.rack", MILLISECONDS, null, "The wait for a rack, if it is to differ.");
    public static final Setting<Boolean> EXCLUDE = define(
            "excludeOnFailure.enabled",
            FLAG,
            null,
            "Unset, executors are excluded on evidence; true also bars a task from where it failed; false excludes nothing.");
    public static final Setting<Duration> EXCLUSION_TIMEOUT =
            define("excludeOnFailure.timeout", MILLISECONDS, "1h", "How long an exclusion lasts.");
    public static final Setting<Duration> STRANDED_TIMEOUT = define(
            "scheduler.excludeOnFailure.unschedulableTaskSetTimeout",
            SECONDS,
            "120s",
            "How long a job with nowhere to run waits for a new executor.");
    public static final Setting<Boolean> SPECULATION =
            define("speculation", FLAG, "false", "Whether to run a second copy of slow tasks.");
    public static final Setting<Double> SPECULATION_QUANTILE =
            define("speculation.quantile", FRACTION, "0.9", "The share of a stage that must be done first.");
    public static final Setting<Double> SPECULATION_MULTIPLIER = define(
            "speculation.multiplier", FACTOR, "3", "How many times the median a task must take to count as slow.");
    public static final Setting<Duration> SPECULATION_MIN_RUNTIME =
            define("speculation.minTaskRuntime", MILLISECONDS, "100ms", "No shorter task counts as slow.");

    public static final Setting<Boolean> DYNAMIC =
            define("dynamicAllocation.enabled", FLAG, "false", "Whether the number of executors follows the work.");
    public static final Setting<Integer> MIN_EXECUTORS =
            define("dynamicAllocation.minExecutors", COUNT, "0", "The fewest executors to keep.");
    public static final Setting<Integer> MAX_EXECUTORS =
            define("dynamicAllocation.maxExecutors", POSITIVE, null, "The most executors to ask for.");
    public static final Setting<Integer> INITIAL_EXECUTORS = define(
            "dynamicAllocation.initialExecutors",
            COUNT,
            "0",
            "How many to start with, if that is more than the minimum.");
    public static final Setting<Double> ALLOCATION_RATIO = define(
            "dynamicAllocation.executorAllocationRatio",
            FRACTION,
            "1",
            "The share of the waiting and running tasks to have cores for.");
    public static final Setting<Duration> BACKLOG_TIMEOUT = define(
            "dynamicAllocation.schedulerBacklogTimeout",
            SECONDS,
            "1s",
            "How long tasks wait before another executor is asked for.");
    public static final Setting<Duration> SUSTAINED_BACKLOG_TIMEOUT = define(
            "dynamicAllocation.sustainedSchedulerBacklogTimeout",
            SECONDS,
            null,
            "The time between further requests, if it is to differ.");
    public static final Setting<Duration> IDLE_TIMEOUT = define(
            "dynamicAllocation.executorIdleTimeout",
            SECONDS,
            "60s",
            "How long an executor idles before it is given back.");
    public static final Setting<Duration> SHUFFLE_TIMEOUT = define(
            "dynamicAllocation.shuffleTracking.timeout",
            MILLISECONDS,
            "10min",
            "The same, for one that holds shuffle output which the program can still reach.");
    public static final Setting<Duration> CACHE_TIMEOUT = define(
            "dynamicAllocation.cachedExecutorIdleTimeout",
            SECONDS,
            null,
            "The same, for one that holds cached partitions. Unset, it is kept.");

    private Keys() {}

    public static List<Setting<?>> all() {
        return List.copyOf(ALL.values());
    }

    static Optional<Setting<?>> find(String key) {
        return Optional.ofNullable(ALL.get(key));
    }

    private static <T> Setting<T> define(String name, Setting.Type<T> type, @Nullable String defaultText, String help) {
        var setting = new Setting<>("bobbin." + name, type, defaultText, help);
        ALL.put(setting.key(), setting);
        return setting;
    }
}
