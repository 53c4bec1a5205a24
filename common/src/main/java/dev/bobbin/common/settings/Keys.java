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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings, but for {@link YarnKeys}. docs/settings.md is generated from both. */
public final class Keys {
    static final Map<String, Setting<?>> DEFINED = new ConcurrentHashMap<>();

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

    public static final Setting<List<String>> FILES =
            define("files", LIST, "", "Files for the driver and the executors.");
    public static final Setting<List<String>> ARCHIVES =
            define("archives", LIST, "", "Archives to unpack for the driver and the executors.");
    public static final Setting<List<String>> PYTHON_FILES =
            define("submit.pyFiles", LIST, "", "Modules and zips for the path of a Python program.");
    public static final Setting<List<String>> PACKAGES =
            define("jars.packages", LIST, "", "Maven coordinates, as `group:artifact:version`, of further jars.");
    public static final Setting<List<String>> EXCLUDED_PACKAGES =
            define("jars.excludes", LIST, "", "What to leave out of their dependencies, as `group:artifact`.");
    public static final Setting<List<String>> REPOSITORIES =
            define("jars.repositories", LIST, "", "Maven repositories to try first.");
    public static final Setting<String> MAVEN_SETTINGS =
            define("jars.mavenSettings", TEXT, null, "Maven's settings. Unset, `~/.m2/settings.xml`.");
    public static final Setting<String> PYTHON = define(
            "pyspark.python", TEXT, "python3", "The interpreter of a Python program. Unset, `PYSPARK_PYTHON` counts.");
    public static final Setting<String> DRIVER_PYTHON =
            define("pyspark.driver.python", TEXT, null, "The same, and it wins.");
    public static final Setting<String> RSCRIPT =
            define("r.command", TEXT, "Rscript", "The interpreter of an R program.");
    public static final Setting<Boolean> AUTHENTICATE =
            define("authenticate", FLAG, "true", "Connections are always authenticated, whatever this says.");
    public static final Setting<Pattern> REDACTION = define(
            "redaction.regex",
            Types.PATTERN,
            "(?i)secret|password|passwd|token|credential|access[._]?key",
            "A setting whose key or value has a match is never shown.");

    public static final Setting<Integer> DRIVER_CORES =
            define("driver.cores", POSITIVE, "1", "Cores of the driver's container in cluster mode.");
    public static final Setting<Double> DRIVER_OVERHEAD_FACTOR =
            define("driver.memoryOverheadFactor", FACTOR, "0.1", "The usual overhead, as a share of the heap.");
    public static final Setting<Long> DRIVER_LEAST_OVERHEAD =
            define("driver.minMemoryOverhead", MEMORY, "384m", "The least usual overhead.");
    public static final Setting<List<String>> DRIVER_DEFAULT_JAVA_OPTIONS =
            define("driver.defaultJavaOptions", WORDS, "", "A site's options, which come before the extra ones.");
    public static final Setting<String> DRIVER_CLASS_PATH = define(
            "driver.extraClassPath",
            TEXT,
            "",
            "A class path on the driver's machine, which comes before the program's jars.");
    public static final Setting<String> DRIVER_DEFAULT_CLASS_PATH =
            define("driver.defaultExtraClassPath", TEXT, "", "The same, after that one.");
    public static final Setting<String> DRIVER_LIBRARY_PATH =
            define("driver.extraLibraryPath", TEXT, null, "Directories of native libraries for the driver.");
    public static final Setting<String> DRIVER_BIND_ADDRESS = define(
            "driver.bindAddress", TEXT, null, "The address that the driver listens on, if that is not `driver.host`.");
    public static final Setting<Integer> DRIVER_PORT =
            define("driver.port", Types.PORT, "0", "The driver's one port; 0 for any.");
    public static final Setting<Integer> PORT_RETRIES =
            define("port.maxRetries", COUNT, "16", "How many of the following ports to try if that one is taken.");
    public static final Setting<Long> DRIVER_MEMORY =
            define("driver.memory", MEMORY, "1g", "The driver's heap. Unset in client mode, the JVM chooses.");
    public static final Setting<Long> DRIVER_OVERHEAD = define(
            "driver.memoryOverhead", MEMORY, null, "Container memory beyond the heap, in place of the usual overhead.");
    public static final Setting<List<String>> DRIVER_JAVA_OPTIONS =
            define("driver.extraJavaOptions", WORDS, "", "Options for the driver's JVM.");
    public static final Setting<String> DRIVER_HOST = define(
            "driver.host",
            TEXT,
            null,
            "The address at which the cluster calls the driver. Unset, the one that leads to the ResourceManager.");
    public static final Setting<Long> MAX_RESULT_SIZE = define(
            "driver.maxResultSize",
            BYTES,
            "1g",
            "The most that one job may bring to the driver, packed; 0 for no limit.");

    public static final Setting<Integer> EXECUTORS =
            define("executor.instances", COUNT, "2", "How many executors to ask for.");
    public static final Setting<Double> EXECUTOR_OVERHEAD_FACTOR =
            define("executor.memoryOverheadFactor", FACTOR, "0.1", "As for the driver.");
    public static final Setting<Long> EXECUTOR_LEAST_OVERHEAD =
            define("executor.minMemoryOverhead", MEMORY, "384m", "As for the driver.");
    public static final Setting<List<String>> EXECUTOR_DEFAULT_JAVA_OPTIONS =
            define("executor.defaultJavaOptions", WORDS, "", "As for the driver.");
    public static final Setting<String> EXECUTOR_CLASS_PATH =
            define("executor.extraClassPath", TEXT, "", "As for the driver.");
    public static final Setting<String> EXECUTOR_LIBRARY_PATH =
            define("executor.extraLibraryPath", TEXT, null, "As for the driver.");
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
            "How many executors in a row may fail to start while none runs. Unset, twice their number and at least 3.");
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

    public static final Setting<Boolean> FORWARD_OUTPUT = define(
            "executor.forwardOutput",
            FLAG,
            "false",
            "Whether what tasks print is shown by the driver too, at a bounded rate. The shell turns it on.");

    public static final Setting<Boolean> ENCRYPT = define(
            "network.crypto.enabled",
            FLAG,
            "false",
            "Whether Bobbin's connections use TLS even on a cluster without Kerberos.");

    private Keys() {}

    /** Reads the value of a flag that is no setting. */
    public static Duration parseSeconds(String flag, String text) {
        return new Setting<>(flag, SECONDS, null, "").parse(text);
    }

    public static List<Setting<?>> all() {
        return List.copyOf(KeyIndex.ALL.values());
    }

    /** Those that list what goes with a program. */
    public static List<Setting<?>> lists() {
        return List.of(JARS, FILES, ARCHIVES, PYTHON_FILES, PACKAGES, YarnKeys.JARS, YarnKeys.FILES, YarnKeys.ARCHIVES);
    }

    static <T> Setting<T> define(String name, Setting.Type<T> type, @Nullable String defaultText, String help) {
        var setting = new Setting<>("bobbin." + name, type, defaultText, help);
        DEFINED.put(setting.key(), setting);
        return setting;
    }
}
