package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.programs.Chatty;
import dev.bobbin.programs.Ending;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Settings that say how an application lives on YARN. */
@ExtendWith(SharedCluster.class)
class YarnSettingsIT {
    @TempDir
    private Path directory;

    @Test
    void tagsPriorityTypeOverheadStagingAndHadoopKeysArrive() throws Exception {
        var settings = Stream.of(
                "yarn.tags=nightly,sales",
                "yarn.priority=3",
                "yarn.applicationType=SPARK",
                "yarn.stagingDir=/other",
                "driver.memoryOverhead=1100",
                "hadoop.dfs.blocksize=3145728");
        var source = Samples.text(directory.resolve("Main.java"), """
      void main(String[] args) throws Exception {
          try (var bobbin = dev.bobbin.Bobbin.start()) {
              bobbin.parallelize(List.of(1), 1).saveAsTextFile("blocks");
          }
          IO.println("saved");
          Thread.sleep(Duration.ofHours(1));
      }
      """);

        var run = SharedCluster.cli()
                .start(
                        SharedCluster.Mode.CLUSTER.submit(),
                        settings.map(setting -> "--conf=spark." + setting).toList(),
                        source);
        run.awaitOutput(run.stdout(), "saved");

        var report = SharedCluster.yarn().getApplicationReport(SharedCluster.idIn(Files.readString(run.stderr())));
        var master = SharedCluster.yarn()
                .getApplicationAttemptReport(report.getCurrentApplicationAttemptId())
                .getAMContainerId();
        assertThat(report.getApplicationTags()).contains("nightly", "sales");
        assertThat(report.getPriority().getPriority()).isEqualTo(3);
        assertThat(report.getApplicationType()).isEqualTo("SPARK");
        assertThat(SharedCluster.yarn()
                        .getContainerReport(master)
                        .getAllocatedResource()
                        .getMemorySize())
                .isEqualTo(3072);
        assertThat(SharedCluster.hdfs()
                        .globStatus(
                                new org.apache.hadoop.fs.Path("/other/*/.bobbin/staging/" + report.getApplicationId())))
                .hasSize(1);
        assertThat(SharedCluster.hdfs()
                        .getFileStatus(new org.apache.hadoop.fs.Path("blocks/part-00000"))
                        .getBlockSize())
                .isEqualTo(3 << 20);
        run.process().destroy();
        assertThat(run.result().exitCode()).isEqualTo(143);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void aLostMasterIsReplacedIfMoreAttemptsWereAskedFor(SharedCluster.Mode mode) throws Exception {
        var source = Samples.text(directory.resolve("Main.java"), """
      void main(String[] args) throws Exception {
          try (var bobbin = dev.bobbin.Bobbin.start()) {
              IO.println("before " + bobbin.parallelize(List.of(1), 1).count());
              while (!Files.exists(Path.of(args[0]))) {
                  Thread.sleep(20);
              }
              IO.println("after " + bobbin.parallelize(List.of(1), 1).count());
          }
      }
      """);
        var run = SharedCluster.cli()
                .start(
                        mode.submit(),
                        "--num-executors",
                        1,
                        "-c",
                        "spark.yarn.maxAppAttempts=2",
                        source,
                        directory.resolve("go"));
        run.awaitOutput(run.stdout(), "before");

        var first = SharedCluster.jvms("");
        SharedCluster.jvms("ApplicationMaster").forEach(ProcessHandle::destroyForcibly);
        first.forEach(process -> process.onExit().join());
        Files.createFile(directory.resolve("go"));

        var result = run.result().succeeded();
        assertThat(result.stdout())
                .isEqualTo("before 1\n".repeat(mode == SharedCluster.Mode.CLUSTER ? 2 : 1) + "after 1\n");
        assertThat(SharedCluster.reportOf(result)
                        .getCurrentApplicationAttemptId()
                        .getAttemptId())
                .isEqualTo(2);
    }

    @Test
    void aCachedFileThatOthersCouldHaveWrittenIsNotUsed() throws IOException {
        var submit = List.of(
                "submit",
                "--master",
                "yarn-cluster",
                "-c",
                "spark.network.crypto.enabled=true",
                "--class",
                Chatty.class.getName(),
                Cli.PROGRAMS,
                directory);
        SharedCluster.cli().run(submit).succeeded();
        var cached = SharedCluster.hdfs().globStatus(new org.apache.hadoop.fs.Path(".bobbin/cache/conf-*.tar"));
        for (var file : cached) {
            SharedCluster.hdfs().create(file.getPath()).close();
            SharedCluster.hdfs().setOwner(file.getPath(), "eve", null);
        }

        var result = SharedCluster.cli().run(submit);

        for (var file : cached) {
            SharedCluster.hdfs().delete(file.getPath(), false);
        }
        assertThat(result.succeeded().stderr()).contains("another user could have written it");
    }

    @Test
    void theDriverHasOnePortAndMayBeKnownByAnotherAddress() throws IOException {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        var submit = List.of(
                "submit",
                "--master",
                "yarn",
                "-c",
                "spark.driver.port=" + port,
                "-c",
                "spark.port.maxRetries=0",
                "-c",
                "spark.driver.bindAddress=127.0.0.1");

        SharedCluster.cli()
                .run(submit, "-c", "spark.driver.host=localhost", Cli.program(Chatty.class), directory)
                .succeeded();
        var unreachable = SharedCluster.cli()
                .run(
                        submit,
                        "-c",
                        "spark.driver.host=127.0.0.2",
                        Cli.program(Ending.class),
                        "return",
                        directory.resolve("runs"));

        assertThat(unreachable.exitCode()).isOne();
        assertThat(unreachable.stderr()).contains("127.0.0.2:" + port, "bobbin.driver.host");
    }
}
