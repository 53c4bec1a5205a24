package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.programs.Echo;
import dev.bobbin.programs.Resilience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(SharedCluster.class)
class YarnJobsIT {
    @ParameterizedTest
    @EnumSource
    void wordsInHdfsAreCountedAndSaved(SharedCluster.Mode mode) throws Exception {
        var licence = Files.readString(Cli.INSTALLATION.resolve("LICENSE"));
        int copies = 3 * SharedCluster.BLOCK_BYTES / licence.length();
        var hdfs = SharedCluster.hdfs();
        try (var out = hdfs.create(new org.apache.hadoop.fs.Path("text"))) {
            out.write((licence + "Größe 日本語\r\n").repeat(copies).getBytes(UTF_8));
        }
        var expected = Pattern.compile("[\\p{L}\\p{N}']+")
                .matcher((licence + "größe 日本語").toLowerCase(Locale.ROOT))
                .results()
                .collect(Collectors.toMap(MatchResult::group, _ -> (long) copies, Long::sum));

        var result = SharedCluster.cli()
                .run(mode.submit(), Cli.WORD_COUNT, "text", "counts-" + mode)
                .succeeded();

        assertThat(result.stdout().lines()).hasSize(10).startsWith(expected.get("the") + "\tthe");
        assertThat(result.stderr().lines()).hasSizeLessThanOrEqualTo(3).allMatch(line -> line.startsWith("bobbin: "));
        var saved = new ArrayList<String>();
        var parts = hdfs.globStatus(new org.apache.hadoop.fs.Path("counts-" + mode + "/*"));
        for (var part : parts) {
            try (var in = hdfs.open(part.getPath())) {
                saved.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
            }
        }
        assertThat(parts)
                .extracting(part -> part.getPath().getName())
                .contains("_SUCCESS", "part-00002")
                .doesNotContain("_temporary");
        assertThat(saved)
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(count -> "(" + count.getKey() + "," + count.getValue() + ")")
                        .toList());
    }

    @Test
    void containersActAsTheSubmitterAndNotAsTheNodeManager() throws IOException {
        var hdfs = SharedCluster.hdfs();
        var home = new org.apache.hadoop.fs.Path("/user/alice");
        hdfs.copyFromLocalFile(
                new org.apache.hadoop.fs.Path(Cli.WORD_COUNT.toUri()), new org.apache.hadoop.fs.Path(home, "text"));
        hdfs.setOwner(home, "alice", "users");

        SharedCluster.cli()
                .with("HADOOP_USER_NAME", "alice")
                .run(SharedCluster.Mode.CLUSTER.submit(), Cli.WORD_COUNT, "text", "counts")
                .succeeded();

        assertThat(hdfs.listStatus(new org.apache.hadoop.fs.Path(home, "counts")))
                .isNotEmpty()
                .allMatch(file -> file.getOwner().equals("alice"));
    }

    /** The extra jar is sent over the driver's connection if it is small, and staged if it is large. */
    @ParameterizedTest
    @CsvSource({"CLIENT,100", "CLIENT,5000000", "CLUSTER,100"})
    void theFlagsReachYarnAndTheContainers(SharedCluster.Mode mode, int jarBytes, @TempDir Path directory)
            throws Exception {
        var extra = directory.resolve("extra ü.jar");
        try (var jar = new JarOutputStream(Files.newOutputStream(extra))) {
            var noise = new byte[jarBytes];
            new SplittableRandom(1).nextBytes(noise);
            jar.putNextEntry(new JarEntry("extra.bin"));
            jar.write(noise);
        }

        var result = SharedCluster.cli()
                .run(
                        mode.submit(),
                        "--name",
                        "a $name",
                        "--queue",
                        "reports",
                        "--jars",
                        extra,
                        "--num-executors",
                        3,
                        "--executor-cores",
                        2,
                        "--executor-memory",
                        "300m",
                        "--driver-memory",
                        "0.25g",
                        Cli.PROGRAMS,
                        3)
                .succeeded();

        assertThat(result.stdout()).startsWith("driver -Xmx256m threads=0 resource=true");
        assertThat(result.stdout().lines().skip(1))
                .hasSize(3)
                .allMatch(line -> line.startsWith("executor -Xmx300m threads=2 resource=true"));
        var report = SharedCluster.reportOf(result);
        assertThat(report.getName()).isEqualTo("a $name");
        assertThat(report.getQueue()).isEqualTo("root.reports");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void textArrivesByteForByte(SharedCluster.Mode mode, @TempDir Path directory) {
        var touched = directory.resolve("touched");
        var texts = List.of(
                "",
                " two  words ",
                "it's \"quoted\"",
                "$HOME ${USER} $(touch " + touched + ")",
                "`touch " + touched + "`",
                "{\"a\":{\"b\":1}} {{USER}}",
                "<LOG_DIR><CPS>",
                "back\\slash\\n\\x41 %s",
                "line\nbreak\r\n\t\n",
                "é 日本語 😀 עברית",
                "--",
                "@file",
                "*;&|#!");
        var settings = new ArrayList<String>();
        var options = new StringBuilder();
        var cli = SharedCluster.cli().with("LC_ALL", "C");
        for (int i = 0; i < texts.size(); i++) {
            options.append(" \"-Doption")
                    .append(i)
                    .append('=')
                    .append(texts.get(i).replaceAll("[\\\\\"]", "\\\\$0"))
                    .append('"');
            settings.addAll(List.of(
                    "--conf",
                    "spark.executorEnv.VARIABLE" + i + "=" + texts.get(i),
                    "--conf",
                    "spark.yarn.appMasterEnv.VARIABLE" + i + "=" + texts.get(i)));
            if (mode == SharedCluster.Mode.CLIENT) {
                cli.with("VARIABLE" + i, texts.get(i));
            }
        }

        var result = cli.run(
                        mode.submit(),
                        settings,
                        "--conf",
                        "spark.driver.extraJavaOptions=" + options,
                        "--conf",
                        "spark.executor.extraJavaOptions=" + options,
                        Cli.program(Echo.class),
                        texts)
                .succeeded();

        assertThat(result.stdout()
                        .lines()
                        .map(line -> new String(Base64.getDecoder().decode(line), UTF_8)))
                .containsExactlyElementsOf(Collections.nCopies(5, texts).stream()
                        .flatMap(List::stream)
                        .toList());
        assertThat(touched).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void aLostExecutorIsReplacedAndItsWorkRedone(SharedCluster.Mode mode) {
        var result = SharedCluster.cli()
                .run(mode.submit(), Cli.program(Resilience.class), "crash")
                .succeeded();

        assertThat(result.stdout()).isEqualTo("exact\n");
        assertThat(result.stderr())
                .containsPattern("Lost executor \\d on localhost, which was running .*: it exited with status 9");
    }

    @Test
    void surplusExecutorsAreReturnedDownToZeroAndAskedForAgain() {
        var settings = Stream.of(
                        "enabled=true",
                        "maxExecutors=3",
                        "schedulerBacklogTimeout=100ms",
                        "executorIdleTimeout=1s",
                        "shuffleTracking.timeout=1s")
                .map(setting -> "--conf=spark.dynamicAllocation." + setting)
                .toList();

        var result = SharedCluster.cli()
                .run(SharedCluster.Mode.CLIENT.submit(), settings, Cli.program(Resilience.class), "idle")
                .succeeded();

        assertThat(result.stdout()).isEqualTo("exact\n");
        assertThat(result.stderr()).doesNotContain("Lost");
    }

    @Test
    void whatYarnWouldNeverGrantIsRefusedWithTheReason() {
        var tooLarge = SharedCluster.cli()
                .run(SharedCluster.Mode.CLUSTER.submit(), "--executor-memory", "20g", Cli.PROGRAMS, 1);
        var noQueue =
                SharedCluster.cli().run(SharedCluster.Mode.CLUSTER.submit(), "--queue", "absent", Cli.PROGRAMS, 1);

        assertThat(List.of(tooLarge.exitCode(), noQueue.exitCode())).containsOnly(1);
        assertThat(tooLarge.stderr())
                .contains("needs 22528 MiB (20480 heap + 2048 overhead)", "Lower --executor-memory");
        assertThat(noQueue.stderr()).contains("The queue absent does not exist", "root.default, root.reports");
    }

    @Test
    void executorsThatCannotStartFailTheJobWithTheirStderr() {
        var result = SharedCluster.cli()
                .run(
                        SharedCluster.Mode.UNMANAGED.submit(),
                        "--conf",
                        "spark.executor.extraJavaOptions=-javaagent:absent.jar",
                        Cli.PROGRAMS,
                        1);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stderr()).contains("executors in a row failed to start", "absent.jar");
    }
}
