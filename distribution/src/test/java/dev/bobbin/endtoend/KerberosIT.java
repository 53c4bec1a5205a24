package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.common.Installation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The three ways to log in, each through to a container that reads and writes HDFS. */
class KerberosIT {
    private static final Path CLUSTER = Cli.WORK.resolve("secure");
    private static final Path KEYTAB = CLUSTER.resolve("conf/user.keytab");
    private static final Duration TOKEN_LIFE = Duration.ofSeconds(25);
    private static final String USER = System.getProperty("user.name");

    @TempDir
    private Path directory;

    @BeforeAll
    static void start() {
        new Cli()
                .run(
                        "minicluster",
                        "start",
                        CLUSTER,
                        "--kerberos",
                        "--nodes",
                        1,
                        "-Ddfs.namenode.delegation.token.max-lifetime=" + TOKEN_LIFE.toMillis(),
                        "-Dipc.client.connection.maxidletime=500",
                        "-Dhadoop.proxyuser." + USER + ".hosts=*",
                        "-Dhadoop.proxyuser." + USER + ".users=alice")
                .succeeded();
        dfs("-put", Cli.WORD_COUNT, "/text");
    }

    @AfterAll
    static void stop() {
        new Cli().run("minicluster", "stop", CLUSTER);
    }

    @ParameterizedTest
    @EnumSource(names = {"UNMANAGED", "CLUSTER"})
    void byKeytab(SharedCluster.Mode mode) {
        var result = cli().run(
                        mode.submit(),
                        "--principal",
                        USER,
                        "--keytab",
                        KEYTAB,
                        Cli.WORD_COUNT,
                        "/text",
                        "counts-" + mode);

        assertThat(result.succeeded().stdout().lines()).hasSize(10);
    }

    @Test
    void byTicketAndForAnotherUser() throws Exception {
        getATicket();
        dfs("-mkdir", "/user/alice");
        dfs("-chown", "alice", "/user/alice");

        assertThat(cli().run("doctor").succeeded().stdout()).contains("by a Kerberos ticket");
        cli().run(SharedCluster.Mode.CLUSTER.submit(), "--proxy-user", "alice", Cli.WORD_COUNT, "/text", "counts")
                .succeeded();
        assertThat(dfs("-stat", "%u", "/user/alice/counts/part-00000")).isEqualTo("alice\n");
        cli().run(SharedCluster.Mode.CLUSTER.submit(), "--proxy-user", "eve", Cli.PROGRAMS)
                .refused("refuses --proxy-user");
    }

    @Test
    void aHadoopCommandOfEachFindsItsTokens() {
        var shell = List.of(
                Installation.javaExecutable(),
                "-Djava.security.krb5.conf=__conf/krb5.conf",
                "-cp",
                "__conf:" + Cli.INSTALLATION.resolve("lib/minicluster") + "/*",
                "org.apache.hadoop.fs.FsShell",
                "-cat");

        var result = cli().start(
                        "each",
                        "--master",
                        "yarn",
                        "--num-executors",
                        1,
                        "--principal",
                        USER,
                        "--keytab",
                        KEYTAB,
                        shell)
                .fed("/text")
                .result();

        assertThat(Cli.WORD_COUNT).hasContent(result.succeeded().stdout());
    }

    @Test
    void withoutEitherTheRemedyIsGiven() {
        cli().run(SharedCluster.Mode.CLUSTER.submit(), Cli.PROGRAMS).refused("no valid ticket", "kinit");
    }

    @Test
    void onlyWithAKeytabDoesAJobOutliveItsTokens() throws Exception {
        getATicket();
        var source = Samples.text(directory.resolve("Main.java"), """
                void main(String[] args) throws Exception {
                    try (var bobbin = dev.bobbin.Bobbin.start(Map.of("bobbin.task.maxFailures", "2"))) {
                        Thread.sleep(Long.parseLong(args[0]));
                        IO.println(bobbin.textFile("/text").count() > 0);
                        // The next executor's files are fetched, and its tasks run, with new tokens too.
                        bobbin.parallelize(List.of(1), 1).foreach(_ -> {
                            if (dev.bobbin.TaskContext.current().attempt() == 0) {
                                Runtime.getRuntime().halt(9);
                            }
                        });
                        IO.println(bobbin.textFile("/text").count() > 0);
                    }
                }
                """);
        var rest = List.of(
                "--num-executors",
                1,
                "--executor-memory",
                "256m",
                "--driver-memory",
                "256m",
                source,
                TOKEN_LIFE.toMillis() + 2000);
        var keytab = List.of("--principal", USER, "--keytab", KEYTAB);

        var runs = Stream.of(SharedCluster.Mode.CLIENT, SharedCluster.Mode.CLUSTER)
                .map(mode -> cli().start(mode.submit(), keytab, rest))
                .toList();
        var without = cli().run(SharedCluster.Mode.CLIENT.submit(), rest);

        assertThat(without.stderr()).contains("tokens last until", "expired");
        assertThat(without.exitCode()).isOne();
        runs.forEach(run -> assertThat(run.result().succeeded().stdout()).isEqualTo("true\ntrue\n"));
    }

    private void getATicket() throws Exception {
        Cli.needs("kinit");
        var kinit = new ProcessBuilder("kinit", "-k", "-t", KEYTAB.toString(), USER).redirectErrorStream(true);
        kinit.environment()
                .putAll(Map.of("KRB5_CONFIG", CLUSTER.resolve("conf/krb5.conf").toString(), "KRB5CCNAME", ticket()));
        var process = kinit.start();
        assertThat(process.waitFor())
                .as(process.inputReader(UTF_8).readAllAsString())
                .isZero();
    }

    private Cli cli() {
        return new Cli()
                .with("HADOOP_CONF_DIR", CLUSTER.resolve("conf").toString())
                .with("KRB5CCNAME", ticket());
    }

    private String ticket() {
        return "FILE:" + directory.resolve("ticket");
    }

    private static String dfs(Object... words) {
        return new Cli()
                .run("minicluster", "dfs", CLUSTER, List.of(words))
                .succeeded()
                .stdout();
    }
}
