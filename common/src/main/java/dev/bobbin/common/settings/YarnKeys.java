package dev.bobbin.common.settings;

import static dev.bobbin.common.settings.Keys.define;
import static dev.bobbin.common.settings.Types.COUNT;
import static dev.bobbin.common.settings.Types.FLAG;
import static dev.bobbin.common.settings.Types.LIST;
import static dev.bobbin.common.settings.Types.MEMORY;
import static dev.bobbin.common.settings.Types.MILLISECONDS;
import static dev.bobbin.common.settings.Types.POSITIVE;
import static dev.bobbin.common.settings.Types.TEXT;
import static dev.bobbin.common.settings.Types.WORDS;

import java.time.Duration;
import java.util.List;

/** The settings that only YARN uses. */
public final class YarnKeys {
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
    public static final Setting<Long> MASTER_OVERHEAD =
            define("yarn.am.memoryOverhead", MEMORY, null, "As for the driver.");
    public static final Setting<Integer> MASTER_CORES =
            define("yarn.am.cores", POSITIVE, "1", "Cores of the ApplicationMaster in client mode.");
    public static final Setting<List<String>> MASTER_JAVA_OPTIONS =
            define("yarn.am.extraJavaOptions", WORDS, "", "Options for the ApplicationMaster's JVM.");
    public static final Setting<String> MASTER_LABEL = define(
            "yarn.am.nodeLabelExpression",
            TEXT,
            null,
            "The label of the nodes on which the ApplicationMaster may run.");
    public static final Setting<String> EXECUTOR_LABEL = define(
            "yarn.executor.nodeLabelExpression", TEXT, null, "The label of the nodes on which executors may run.");
    public static final Setting<List<String>> TAGS =
            define("yarn.tags", LIST, "", "Tags for the application. Bobbin adds one, and YARN allows ten.");
    public static final Setting<Integer> PRIORITY =
            define("yarn.priority", COUNT, null, "The application's priority within its queue.");
    public static final Setting<String> APPLICATION_TYPE =
            define("yarn.applicationType", TEXT, "BOBBIN", "The type that YARN shows. Livy looks for `SPARK`.");
    public static final Setting<Integer> ATTEMPTS = define(
            "yarn.maxAppAttempts",
            POSITIVE,
            "1",
            "How often the ApplicationMaster may be started. In cluster mode, losing it then runs the program again.");
    public static final Setting<Duration> ATTEMPTS_INTERVAL = define(
            "yarn.am.attemptFailuresValidityInterval",
            MILLISECONDS,
            null,
            "How long a lost ApplicationMaster counts against that limit.");
    public static final Setting<Boolean> WAIT = define(
            "yarn.submit.waitAppCompletion", FLAG, "true", "In cluster mode, whether the client stays attached.");
    public static final Setting<Boolean> CHECK_QUEUE = define(
            "yarn.checkQueue", FLAG, "true", "Whether to refuse a queue that does not exist yet, before uploading.");
    public static final Setting<Boolean> PRESERVE_STAGING = define(
            "yarn.preserve.staging.files",
            FLAG,
            "false",
            "Whether to keep the staged files at the end, for debugging.");
    public static final Setting<Duration> CACHE_LIFE =
            define("yarn.cacheLife", MILLISECONDS, "30d", "How long an unused runtime stays on the cluster.");
    public static final Setting<List<String>> JARS = define("yarn.dist.jars", LIST, "", "On YARN, adds to `jars`.");
    public static final Setting<List<String>> FILES = define("yarn.dist.files", LIST, "", "On YARN, adds to `files`.");
    public static final Setting<List<String>> ARCHIVES =
            define("yarn.dist.archives", LIST, "", "On YARN, adds to `archives`.");
    public static final Setting<List<String>> FORCE_DOWNLOAD = define(
            "yarn.dist.forceDownloadSchemes",
            LIST,
            "",
            "File systems that the nodes cannot read, or `*` for all. The client fetches their files.");
    public static final Setting<List<String>> VIEWERS =
            define("ui.view.acls", LIST, "", "Further users who may see the application and its logs, or `*`.");
    public static final Setting<List<String>> VIEWER_GROUPS =
            define("ui.view.acls.groups", LIST, "", "The same, by group.");
    public static final Setting<List<String>> MODIFIERS =
            define("modify.acls", LIST, "", "Further users who may kill it, or `*`.");
    public static final Setting<List<String>> MODIFIER_GROUPS =
            define("modify.acls.groups", LIST, "", "The same, by group.");
    public static final Setting<List<String>> ADMINS = define("admin.acls", LIST, "", "Further users who may do both.");
    public static final Setting<List<String>> ADMIN_GROUPS =
            define("admin.acls.groups", LIST, "", "The same, by group.");
    public static final Setting<String> PROXY_USER =
            define("proxyUser", TEXT, null, "The user to act as, if the cluster lets you.");
    public static final Setting<String> PRINCIPAL = define(
            "kerberos.principal", TEXT, null, "The Kerberos principal to log in as. Unset, the ticket cache is used.");
    public static final Setting<String> KEYTAB =
            define("kerberos.keytab", TEXT, null, "That principal's keytab, on the client.");
    public static final Setting<List<String>> OTHER_FILE_SYSTEMS = define(
            "kerberos.access.hadoopFileSystems",
            LIST,
            "",
            "Secured file systems that the program uses besides the default one.");

    private YarnKeys() {}
}
