package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonParser;
import dev.bobbin.launcher.Launcher;
import dev.bobbin.programs.Chatty;
import dev.bobbin.programs.Ending;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Looking after applications, on a cluster without log aggregation. */
@ExtendWith(SharedCluster.class)
class ManageIT {
    private static final List<String> CLUSTER = SharedCluster.Mode.CLUSTER.submit();

    private final Cli cli = SharedCluster.cli();

    @TempDir
    private Path directory;

    @Test
    void aDetachedApplicationIsListedFollowedAndReadAfterwards() throws IOException {
        var go = directory.resolve("go");
        var id = cli.run(CLUSTER, "--detach", "--name", "a \"name\"", Cli.program(Chatty.class), go)
                .succeeded()
                .stdout()
                .strip();
        var follower = cli.start("logs", "--follow", "--executor", "driver", id);
        follower.awaitOutput(follower.stdout(), "before");

        assertThat(cli.run("list").succeeded().stdout()).containsPattern(id + " +RUNNING .* a \"name\"\n");
        var listed = JsonParser.parseString(
                        cli.run("list", "--json").succeeded().stdout())
                .getAsJsonArray()
                .get(0)
                .getAsJsonObject();
        assertThat(Stream.of("id", "name", "state")
                        .map(field -> listed.get(field).getAsString()))
                .containsExactly(id, "a \"name\"", "RUNNING");
        assertThat(cli.run("logs", "--executor", 1, id)).isEqualTo(new Cli.Result(0, "task out\n", "task err\n"));
        Files.createFile(go);

        assertThat(follower.result().succeeded().stdout()).isEqualTo("before\nafter\n");
        assertThat(cli.run("submit", "--status", id).succeeded().stdout()).startsWith(id + " SUCCEEDED");
        assertThat(cli.run("logs", id).succeeded().stdout())
                .containsSubsequence("==> master, stdout", "before\nafter", "==> executor 1, stdout", "task out");
        cli.run("logs", "--executor", 9, id).refused("no executor 9", "driver, 1");
    }

    @ParameterizedTest
    @EnumSource
    void theLastIdInTheOutputIsOursAndExecutorsLogsAreFound(SharedCluster.Mode mode) {
        var result =
                cli.run(mode.submit(), Cli.program(Chatty.class), directory).succeeded();
        var id = SharedCluster.idIn(result.stderr());

        assertThat(result.stderr()).contains("not ours").endsWith(id + " SUCCEEDED.\n");
        assertThat(cli.run("logs", "--executor", 1, id).succeeded().stdout()).isEqualTo("task out\n");
    }

    @Test
    void theStatusOfAFailedApplicationGivesItsCause() {
        var id = SharedCluster.idIn(cli.run(CLUSTER, Cli.program(Ending.class), "throw", directory.resolve("runs"))
                .stderr());

        var status = JsonParser.parseString(
                        cli.run("status", "--json", id).succeeded().stdout())
                .getAsJsonObject();

        assertThat(status.get("state").getAsString()).isEqualTo("FAILED");
        assertThat(status.get("reason").getAsString()).contains("IOException: the real cause");
        cli.run("status", "application_1_0001").refused("knows no such application");
        cli.run("kill", "job").refused("is not an application id");
    }

    @Test
    void aLaterSubmissionSweepsWhatIsLeftButNothingThatIsInUse() throws Exception {
        var live = detach();
        var killed = detach();
        assertThat(cli.run("submit", "--kill", killed).succeeded().stdout())
                .contains(killed + " KILLED", "bobbin kill");
        var hdfs = SharedCluster.hdfs();
        var left = new org.apache.hadoop.fs.Path(".bobbin/staging/" + killed);
        hdfs.mkdirs(left);
        var inUse = hdfs.globStatus(new org.apache.hadoop.fs.Path(".bobbin/cache/runtime-*.tar"));
        var tag = String.valueOf(SharedCluster.yarn()
                .getApplicationReport(ApplicationId.fromString(live))
                .getApplicationTags());
        var unused = new org.apache.hadoop.fs.Path(".bobbin/cache/runtime-0123456789abcdef.tar");
        hdfs.create(unused).close();
        hdfs.setTimes(unused, 0, -1);

        // With a Java of its own it has another runtime, and to it all others are old.
        cli.run(
                        CLUSTER,
                        "-c",
                        "bobbin.yarn.cacheLife=1ms",
                        "-c",
                        "bobbin.yarn.javaHome=" + System.getProperty("java.home"),
                        Cli.program(Chatty.class),
                        directory)
                .succeeded();

        assertThat(hdfs.exists(left)).isFalse();
        assertThat(hdfs.exists(unused)).isFalse();
        assertThat(hdfs.exists(new org.apache.hadoop.fs.Path(".bobbin/staging/" + live)))
                .isTrue();
        var named = Stream.of(inUse)
                .map(FileStatus::getPath)
                .filter(file -> tag.contains(file.getName().substring(8, 20)))
                .toList();
        assertThat(named).hasSize(1);
        assertThat(hdfs.exists(named.getFirst())).isTrue();
        Files.createFile(directory.resolve("go"));
    }

    @Test
    void aHangUpOnlyDetaches() throws Exception {
        var run = cli.start(CLUSTER, Cli.program(Chatty.class), directory.resolve("go"));
        run.awaitOutput(run.stdout(), "before");

        run.signal("HUP");
        var result = run.result();
        Files.createFile(directory.resolve("go"));

        assertThat(result.stderr()).contains("Detached from");
        await().atMost(Cli.PATIENCE)
                .until(() ->
                        SharedCluster.reportOf(result).getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED);
    }

    /** The extension then checks that no application and no staged file is left. */
    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void anInterruptDuringTheUploadLeavesNothing(SharedCluster.Mode mode) throws IOException {
        var large = directory.resolve("large");
        try (var file = new RandomAccessFile(large.toFile(), "rw")) {
            file.setLength(1L << 30);
        }
        var run = cli.start(mode.submit(), "--files", large, Cli.program(Chatty.class), directory.resolve("go"));
        await().atMost(Cli.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> SharedCluster.hdfs()
                                .globStatus(new org.apache.hadoop.fs.Path(".bobbin/staging/*/program.tar"))
                                .length
                        > 0);

        run.signal("INT");

        assertThat(run.result().exitCode()).isEqualTo(130);
        assertThat(run.result().stderr()).doesNotContain("Submitted", "\tat ");
    }

    @Test
    void theDoctorTakesEveryStepAndStopsAtTheFirstThatFails() {
        assertThat(cli.run("doctor").succeeded().stdout().lines())
                .hasSize(6)
                .allMatch(line -> line.startsWith("ok"))
                .last()
                .asString()
                .contains("a task ran on localhost");

        var result = cli.run("doctor", "--queue", "absent");
        assertThat(result.exitCode()).isOne();
        assertThat(result.stdout().lines())
                .last()
                .asString()
                .startsWith("FAILED  queue")
                .contains("root.reports");
    }

    @Test
    void aProgramSubmitsFollowsAndKills() throws Exception {
        var lines = new LinkedBlockingQueue<String>();
        var launcher = Launcher.at(Cli.INSTALLATION).withOutput(lines::add, _ -> {});
        for (var variable : cli.environment().entrySet()) {
            launcher = launcher.withEnvironment(variable.getKey(), variable.getValue());
        }
        var words = List.of(
                "--master",
                "yarn-cluster",
                "--class",
                Ending.class.getName(),
                Cli.PROGRAMS.toString(),
                "wait",
                directory.resolve("runs").toString());

        var launch = launcher.submit(words);
        var id = ApplicationId.fromString(launch.applicationId().join().orElseThrow());
        assertThat(lines.take()).isEqualTo("count 3");
        launch.kill();

        assertThat(launch.result().join().succeeded()).isFalse();
        assertThat(SharedCluster.yarn().getApplicationReport(id).getFinalApplicationStatus())
                .isEqualTo(FinalApplicationStatus.KILLED);
        var refused = launcher.submit("absent.jar");
        assertThat(refused.applicationId().join()).isEmpty();
        assertThat(refused.result().join().lastMessages()).last().asString().contains("no readable file");
    }

    private String detach() {
        return cli.run(
                        CLUSTER,
                        "-c",
                        "spark.yarn.submit.waitAppCompletion=false",
                        Cli.program(Chatty.class),
                        directory.resolve("go"))
                .succeeded()
                .stdout()
                .strip();
    }
}
