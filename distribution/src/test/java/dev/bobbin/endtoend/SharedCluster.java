package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The one mini cluster that all tests use. Its nodes have no Java and an ASCII locale. After each test it checks that
 * no process, staged file or scratch file is left.
 */
final class SharedCluster implements BeforeAllCallback, AfterEachCallback {
    static final int BLOCK_BYTES = 1 << 20;

    private static final Pattern APPLICATION_ID = Pattern.compile("application_\\d+_\\d+");

    private static volatile YarnClient yarn;
    private static volatile FileSystem hdfs;
    private static volatile boolean started;

    /** The ways to run on YARN. */
    enum Mode {
        CLIENT("--master", "yarn"),
        UNMANAGED("--master", "yarn-client", "--conf", "spark.yarn.unmanagedAM.enabled=true"),
        CLUSTER("--master", "yarn", "--deploy-mode", "cluster");

        private final String flags;

        Mode(String... flags) {
            this.flags = String.join(" ", flags);
        }

        List<String> submit() {
            return List.of(("submit " + flags).split(" ", -1));
        }
    }

    static Path directory() {
        return Cli.WORK.resolve("cluster");
    }

    static Cli cli() {
        return new Cli().with("HADOOP_CONF_DIR", directory().resolve("conf").toString());
    }

    static YarnClient yarn() {
        return yarn;
    }

    static FileSystem hdfs() {
        return hdfs;
    }

    static ApplicationId idIn(String stderr) {
        var id = APPLICATION_ID.matcher(stderr);
        assertThat(id.find()).as("an application id in:%n%s", stderr).isTrue();
        return ApplicationId.fromString(id.group());
    }

    static ApplicationReport reportOf(Cli.Result result) throws IOException, YarnException {
        return yarn.getApplicationReport(idIn(result.stderr()));
    }

    /** The JVMs in containers whose command lines have the text. */
    static List<ProcessHandle> jvms(String text) {
        // Not the cluster's descendants, since an orphan is no longer one.
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process -> process.info()
                        .commandLine()
                        .filter(line -> line.contains("-Dbobbin.cache=" + directory()) && line.contains(text))
                        .isPresent())
                .toList();
    }

    static void stopIfStarted() {
        if (started) {
            new Cli().run("minicluster", "stop", directory());
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        if (started) {
            return;
        }
        started = true;
        new Cli()
                .run(
                        "minicluster",
                        "start",
                        directory(),
                        "-Dyarn.nodemanager.admin-env=JAVA_HOME=/nowhere,LANG=C,LC_ALL=C",
                        "-Ddfs.blocksize=" + BLOCK_BYTES,
                        "-Dyarn.cluster.max-application-priority=10",
                        "-Dyarn.scheduler.capacity.root.queues=default,reports",
                        "-Dyarn.scheduler.capacity.root.default.capacity=90",
                        "-Dyarn.scheduler.capacity.root.reports.capacity=10",
                        "-Dyarn.scheduler.capacity.root.reports.user-limit-factor=10")
                .succeeded();
        yarn = connect(directory());
        hdfs = FileSystem.get(yarn.getConfig());
    }

    static YarnClient connect(Path cluster) throws IOException {
        var configuration = new YarnConfiguration();
        for (var file : List.of("core-site.xml", "yarn-site.xml")) {
            configuration.addResource(
                    cluster.resolve("conf").resolve(file).toUri().toURL());
        }
        var client = YarnClient.createYarnClient();
        client.init(configuration);
        client.start();
        return client;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).untilAsserted(() -> {
            assertThat(jvms("")).as("processes").isEmpty();
            assertThat(yarn.getApplications(EnumSet.of(YarnApplicationState.ACCEPTED, YarnApplicationState.RUNNING)))
                    .as("applications")
                    .isEmpty();
            assertThat(hdfs.globStatus(new org.apache.hadoop.fs.Path("/{user,other}/*/.bobbin/staging/*")))
                    .as("staged files")
                    .isEmpty();
            assertThat(Cli.TEMPORARY).as("the client's scratch files").isEmptyDirectory();
            assertThat(org.apache.hadoop.fs.FileSystem.getLocal(hdfs.getConf())
                            .globStatus(new org.apache.hadoop.fs.Path(
                                    directory() + "/yarn/nodes/*/*/usercache/*/appcache/*/bobbin-*")))
                    .as("the executors' scratch files")
                    .isEmpty();
        });
    }
}
