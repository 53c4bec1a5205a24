package dev.bobbin.endtoend;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedCluster.class)
class EachIT {
    @TempDir
    private Path directory;

    @Test
    void onYarnEachLineIsOneArgumentAndTheOutputsStayWhole() throws IOException {
        var script = Samples.text(directory.resolve("show.sh"), """
      #!/bin/sh
      test -r "$HADOOP_TOKEN_FILE_LOCATION" && cat data; sleep 0.0$(($$ % 5)); printf '%s|%s\\n' "$1" $#
      """);
        var lines = List.of("a b", "$(touch x); `y` '\"", "-n", "é{}\\", " padded ");

        var result = SharedCluster.cli()
                .start(
                        "each",
                        "--master",
                        "yarn",
                        "--executor-cores",
                        2,
                        "-k",
                        "--files",
                        script + "," + Samples.text(directory.resolve("data"), "shipped\n"),
                        "--",
                        "./show.sh",
                        "<{}>")
                .fed("\uFEFF" + String.join("\r\n\r\n", lines))
                .result();

        assertThat(result.succeeded().stdout())
                .isEqualTo(lines.stream()
                        .map(line -> "shipped\n<" + line + ">|1\n")
                        .collect(joining()));
    }

    @Test
    void failuresAreRetriedSummedUpAndResumed() throws IOException {
        // It succeeds once it has run as often as its argument says.
        var command = List.of(
                "--joblog",
                directory.resolve("log"),
                "--retries",
                1,
                "--",
                "sh",
                "-c",
                "echo >> $0/$1; test $(wc -l < $0/$1) -ge $1 && echo $1",
                directory);

        var first = new Cli().start("each", "-k", command).fed("1\n2\n4\n").result();
        assertThat(first.stdout()).isEqualTo("1\n2\n");
        assertThat(first.stderr()).contains("1 of 3 commands failed", "line 3 on localhost", "exited with status 1");
        assertThat(first.exitCode()).isOne();
        new Cli().start("each", command).fed("").result().refused("already exists", "--resume");

        Files.writeString(directory.resolve("log"), "9\tlocalhost\tcut", StandardOpenOption.APPEND);
        var second = new Cli()
                .start("each", "-k", "--resume", command)
                .fed("0\n1\n2\n4\n")
                .result()
                .succeeded();
        assertThat(second.stdout()).isEqualTo("0\n4\n");
        assertThat(second.stderr()).contains("Skipped 2");
    }

    @Test
    void aTimeOutKillsEvenOrphans() throws IOException {
        var id = directory.resolve("id");

        var result = new Cli()
                .start(
                        "each",
                        "--timeout",
                        "500ms",
                        "--",
                        "sh",
                        "-c",
                        "(sleep 600 & echo $! > $0); echo begun; sleep 600")
                .fed(id + "\n")
                .result();

        assertThat(result.stdout()).isEqualTo("begun\n");
        assertThat(result.stderr()).contains("timed out");
        await().until(() -> ProcessHandle.of(Long.parseLong(Files.readString(id).strip()))
                .flatMap(process -> process.info().command())
                .isEmpty());
    }

    @Test
    void aCommandThatKillsItsExecutorFailsAlone() throws IOException {
        var once = directory.resolve("once");

        var result = new Cli()
                .start(
                        "each",
                        "--master",
                        "local-cluster[1,1,128]",
                        "-c",
                        "spark.task.maxFailures=2",
                        "-k",
                        "--",
                        "sh",
                        "-c")
                .fed("echo a\nkill -9 $PPID\nmkdir " + once + " 2>&- && kill -9 $PPID || echo rerun\necho b\n")
                .result();

        assertThat(result.stdout()).as(result.stderr()).isEqualTo("a\nrerun\nb\n");
        assertThat(result.stderr()).contains("1 of 4 commands failed", "line 2");
    }

    @Test
    void withAnInputFileItRunsDetachedInClusterMode() throws IOException {
        var each = List.of(
                "each",
                "--master",
                "yarn-cluster",
                "--num-executors",
                1,
                "--joblog",
                "hdfs:///each.log",
                "--resume",
                "-a",
                Samples.text(directory.resolve("lines"), "one\n"));
        var cli = SharedCluster.cli();

        var id = cli.run(each, "--detach", "echo").succeeded().stdout().strip();
        assertThat(cli.run("logs", "-f", "--executor", "driver", id).succeeded().stdout())
                .isEqualTo("one\n");

        Files.writeString(directory.resolve("lines"), "one\ntwo\n");
        assertThat(cli.run(each, "echo").succeeded().stdout()).isEqualTo("two\n");
    }

    @Test
    void partsOfAPathHaveTheirPlaceholders() {
        assertThat(new Cli()
                        .start("each", "-k", "echo", "{.}", "{/}", "{//}", "{/.}")
                        .fed("a.d/b.tar.gz\nc")
                        .result()
                        .stdout())
                .isEqualTo("a.d/b.tar b.tar.gz a.d b.tar\nc c . c\n");
    }

    @Test
    void largeOutputsArriveWholeAndEndlessOnesAreStopped() {
        var result = new Cli()
                .start("each", "-k", "sh", "-c")
                .fed("seq 500000; seq 50000 >&2\nyes\nsleep 5 & echo left behind\n")
                .result();

        assertThat(result.stdout()
                        .equals(IntStream.rangeClosed(1, 500_000)
                                        .mapToObj(number -> number + "\n")
                                        .collect(joining()) + "left behind\n"))
                .isTrue();
        assertThat(result.stderr()).contains("\n50000\n", "1 of 3 commands failed", "printed over 64 MiB");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        new Cli().run("each").refused("Give a command");
        new Cli().run("each", "--resume", "true").refused("needs --joblog");
        new Cli().run("each", "--master", "yarn-cluster", "true").refused("Give --input");
        new Cli().start("each", "absent-command").fed("a\n").result().refused("cannot be started", "No such file");
        new Cli().start("each", "true").fed("a\nb\0\n").result().refused("Line 2 of the input is not UTF-8 text");
    }
}
