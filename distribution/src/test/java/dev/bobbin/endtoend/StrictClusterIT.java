package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.programs.Chatty;
import dev.bobbin.programs.Greedy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.AddToClusterNodeLabelsRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Waits and failures on one small node that checks memory and access, knows labels and aggregates logs. */
class StrictClusterIT {
    private static final Path CLUSTER = Cli.WORK.resolve("strict");
    private static final Path ILLNESS = Cli.WORK.resolve("illness");
    private static final List<String> SMALL =
            List.of("--num-executors", "1", "--executor-memory", "128m", "--driver-memory", "128m");

    private static YarnClient yarn;

    private final Cli cli =
            new Cli().with("HADOOP_CONF_DIR", CLUSTER.resolve("conf").toString());

    @TempDir
    private Path directory;

    @BeforeAll
    static void start() throws Exception {
        var health = Samples.text(Cli.WORK.resolve("health.sh"), "#!/bin/sh\ncat " + ILLNESS + " 2>/dev/null; exit 0");
        health.toFile().setExecutable(true);
        var settings = Stream.of(
                "minicluster.yarn.nodemanager.resource.memory-mb=3072",
                "scheduler.minimum-allocation-mb=512",
                "scheduler.capacity.maximum-am-resource-percent=0.01",
                "scheduler.capacity.root.acl_administer_queue= ",
                "scheduler.capacity.root.default.accessible-node-labels.gpu.capacity=100",
                "scheduler.capacity.root.accessible-node-labels.gpu.capacity=100",
                "node-labels.enabled=true",
                "node-labels.fs-store.root-dir=" + CLUSTER.resolve("labels").toUri(),
                "acl.enable=true",
                "admin.acl=" + System.getProperty("user.name"),
                "log-aggregation-enable=true",
                "minicluster.control-resource-monitoring=true",
                "nodemanager.container-monitor.interval-ms=200",
                "nodemanager.vmem-pmem-ratio=40",
                "nodemanager.resource.memory.enforced=false",
                "scheduler.capacity.root.default.acl_administer_queue= ",
                "nodemanager.health-checker.scripts=script",
                "nodemanager.health-checker.script.path=" + health,
                "nodemanager.health-checker.interval-ms=300",
                "resourcemanager.nodemanagers.heartbeat-interval-ms=200");
        new Cli()
                .run(
                        "minicluster",
                        "start",
                        CLUSTER,
                        "--nodes",
                        1,
                        settings.map(setting -> "-Dyarn." + setting).toList())
                .succeeded();
        yarn = SharedCluster.connect(CLUSTER);
        ClientRMProxy.createRMProxy(yarn.getConfig(), ResourceManagerAdministrationProtocol.class)
                .addToClusterNodeLabels(
                        AddToClusterNodeLabelsRequest.newInstance(List.of(NodeLabel.newInstance("gpu"))));
    }

    @AfterAll
    static void stop() {
        new Cli().run("minicluster", "stop", CLUSTER);
    }

    @ParameterizedTest
    @CsvSource({
        "physical,physical memory,bobbin.executor.memoryOverhead",
        "virtual,virtual memory,vmem-check-enabled",
        "heap,OutOfMemoryError,--executor-memory"
    })
    void anExecutorThatTakesTooMuchIsDescribed(String kind, String cause, String remedy) {
        var result = cli.run(SharedCluster.Mode.CLIENT.submit(), SMALL, Cli.program(Greedy.class), kind);

        assertThat(result.exitCode()).isOne();
        assertThat(result.stderr()).contains(cause, remedy, "localhost");
        if (!kind.equals("heap")) {
            assertThat(result.stderr()).contains("which was running", "about to take");
        }
    }

    @ParameterizedTest
    @CsvSource({"physical,physical memory,bobbin.driver.memoryOverhead", "heap,OutOfMemoryError,--driver-memory"})
    void soIsADriver(String kind, String cause, String remedy) {
        var result =
                cli.run(SharedCluster.Mode.CLUSTER.submit(), SMALL, Cli.program(Greedy.class), kind, "in the driver");

        assertThat(result.exitCode()).isOne();
        assertThat(result.stderr()).contains(cause, remedy);
    }

    @Test
    void soIsACommandOfEach() {
        Cli.needs("python3");
        var result = cli.start("each", "--master", "yarn", SMALL, "-c", "spark.task.maxFailures=1", "python3", "-c")
                .fed("import time; hoard = b'x' * (900 << 20); time.sleep(600)")
                .result();

        assertThat(result.stderr()).contains("1 of 1 commands failed", "physical memory");
    }

    @Test
    void aWaitBehindAnotherApplicationIsExplainedAndAccessIsAsListed() throws IOException {
        var go = directory.resolve("go");
        var first = cli.start(
                SharedCluster.Mode.CLUSTER.submit(),
                SMALL,
                "-c",
                "spark.modify.acls=bob",
                Cli.program(Chatty.class),
                go);
        first.awaitOutput(first.stdout(), "before");
        var id = SharedCluster.idIn(Files.readString(first.stderr()));

        assertWaits("as many applications as may run at once in the queue", SharedCluster.Mode.CLUSTER);

        new Cli()
                .with("HADOOP_CONF_DIR", CLUSTER.resolve("conf").toString())
                .with("HADOOP_USER_NAME", "eve")
                .run("kill", id)
                .refused("YARN refuses");
        cli.with("HADOOP_USER_NAME", "bob").run("kill", id).succeeded();
        assertThat(first.result().stderr()).contains(id + " KILLED");
    }

    @Test
    void soIsAWaitForExecutors() {
        assertWaits(
                "YARN has granted no executor: each needs 2944 MiB",
                SharedCluster.Mode.CLIENT,
                "--executor-memory",
                "2560m");
        assertWaits(
                "no node with the label gpu",
                SharedCluster.Mode.UNMANAGED,
                "-c",
                "spark.yarn.executor.nodeLabelExpression=gpu");
    }

    @Test
    void soIsAWaitForTheFirstContainer() {
        assertWaits("label gpu", SharedCluster.Mode.CLUSTER, "-c", "spark.yarn.am.nodeLabelExpression=gpu");
    }

    @Test
    void soIsAClusterWithoutNodes() throws IOException {
        Files.writeString(ILLNESS, "ERROR on purpose\n");
        try {
            await().atMost(Cli.PATIENCE)
                    .until(() -> yarn.getNodeReports(NodeState.RUNNING).isEmpty());

            assertWaits("the cluster has no healthy node", SharedCluster.Mode.CLUSTER);
        } finally {
            Files.delete(ILLNESS);
            await().atMost(Cli.PATIENCE)
                    .until(() -> !yarn.getNodeReports(NodeState.RUNNING).isEmpty());
        }
    }

    @Test
    void logsAreFollowedIntoAggregationAndReadFromThere() throws IOException {
        var go = directory.resolve("go");
        var id = cli.run(SharedCluster.Mode.CLUSTER.submit(), SMALL, "--detach", Cli.program(Chatty.class), go)
                .succeeded()
                .stdout()
                .strip();
        var follower = cli.start("logs", "-f", "--executor", "driver", id);
        follower.awaitOutput(follower.stdout(), "before");
        Files.createFile(go);

        assertThat(follower.result().succeeded().stdout()).isEqualTo("before\nafter\n");
        await().atMost(Cli.PATIENCE).ignoreExceptions().until(() -> {
            try (var files = Files.walk(CLUSTER.resolve("yarn/nodes"))) {
                return files.noneMatch(file -> file.toString().matches(".*logDir.*" + id + ".*stdout"));
            }
        });
        assertThat(cli.run("logs", id).succeeded().stdout()).contains("before\nafter\n", "task out\n", "task err\n");
    }

    private void assertWaits(String reason, SharedCluster.Mode mode, String... flags) {
        var run = cli.start(mode.submit(), SMALL, List.of(flags), Cli.program(Chatty.class), directory);
        try {
            run.awaitOutput(run.stderr(), reason);
        } finally {
            run.process().destroy();
        }
        assertThat(run.result().stderr()).containsOnlyOnce(reason);
    }
}
