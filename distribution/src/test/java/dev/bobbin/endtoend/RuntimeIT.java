package dev.bobbin.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where the containers' Java comes from. */
@ExtendWith(SharedCluster.class)
class RuntimeIT {
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    private static final List<String> CLUSTER = SharedCluster.Mode.CLUSTER.submit();

    @TempDir
    private Path directory;

    @Test
    void nodesWithoutJavaRunTheShippedOneAndAcceptItsCaches() {
        // With this option a JVM that would refuse its cache does not start.
        var result = SharedCluster.cli()
                .with("JAVA_TOOL_OPTIONS", "-XX:AOTMode=on")
                .run(
                        CLUSTER,
                        "--conf",
                        "spark.yarn.appMasterEnv.JAVA_TOOL_OPTIONS=-XX:AOTMode=on",
                        "--conf",
                        "spark.executor.extraJavaOptions=-XX:AOTMode=on",
                        Cli.PROGRAMS,
                        1)
                .succeeded();

        assertThat(result.stdout().lines())
                .hasSizeGreaterThan(1)
                .allSatisfy(line -> assertThat(line)
                        .contains("cached=true JAVA_HOME=/nowhere java.home=" + SharedCluster.directory()));
    }

    @Test
    void twoFirstSubmissionsAtOnceShareOneUpload() throws IOException {
        var runs = Stream.of(SharedCluster.Mode.CLIENT, SharedCluster.Mode.CLUSTER)
                .map(mode -> SharedCluster.cli()
                        .start(mode.submit(), "--conf", "spark.yarn.stagingDir=/other", Cli.PROGRAMS, 1))
                .toList();
        runs.forEach(run -> run.result().succeeded());
        var later = SharedCluster.cli()
                .run(CLUSTER, "--conf", "spark.yarn.stagingDir=/other", Cli.PROGRAMS, 1)
                .succeeded();

        assertThat(later.stderr()).doesNotContain("Uploading");
        assertThat(SharedCluster.hdfs().globStatus(new org.apache.hadoop.fs.Path("/other/*/.bobbin/cache/runtime-*")))
                .hasSize(1);
        assertThat(SharedCluster.hdfs().globStatus(new org.apache.hadoop.fs.Path("/other/*/.bobbin/*")))
                .allMatch(folder -> folder.getPermission().toString().equals("rwx------"));
    }

    @Test
    void aSettingNamesAJavaOnTheNodes() {
        var result = SharedCluster.cli()
                .run(CLUSTER, "--conf", "bobbin.yarn.javaHome=" + JAVA_HOME, Cli.PROGRAMS, 1)
                .succeeded();

        assertThat(result.stdout().lines())
                .hasSizeGreaterThan(1)
                .allMatch(line -> line.endsWith("java.home=" + JAVA_HOME));
    }

    @Test
    void aSettingNamesAnArchiveOfAJava() throws IOException {
        var archive = directory.resolve("java.tar");
        try (var tar = new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)));
                var files = Files.walk(JAVA_HOME, FileVisitOption.FOLLOW_LINKS)) {
            for (var file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().matches(".*(\\.zip|\\.jsa|\\.jmod|/legal/.*)"))
                    .toList()) {
                add(tar, "unpacked-jdk/" + JAVA_HOME.relativize(file), Files.readAllBytes(file));
            }
        }

        var result = SharedCluster.cli()
                .run(CLUSTER, "--conf", "bobbin.yarn.javaArchive=" + archive, Cli.PROGRAMS, 1)
                .succeeded();

        assertThat(result.stdout().lines()).hasSizeGreaterThan(1).allMatch(line -> line.endsWith("/unpacked-jdk"));
    }

    @ParameterizedTest
    @EnumSource
    void aJavaForAnotherProcessorGivesOneMessageThatNamesTheSetting(SharedCluster.Mode mode) throws IOException {
        // The header of an ELF executable for a machine that does not exist.
        byte[] foreign = Arrays.copyOf(HexFormat.of().parseHex("7f454c460201010000000000000000000200f0fe01"), 4096);
        var archive = directory.resolve("foreign.tar");
        try (var tar = new TarArchiveOutputStream(Files.newOutputStream(archive))) {
            add(tar, "bin/java", foreign);
            add(tar, "release", "JAVA_VERSION=\"25\"\nOS_ARCH=\"sparc\"\n".getBytes(UTF_8));
        }

        var result =
                SharedCluster.cli().run(mode.submit(), "--conf", "bobbin.yarn.javaArchive=" + archive, Cli.PROGRAMS, 1);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stderr())
                .containsOnlyOnce(
                        "cannot run the Java in bobbin.yarn.javaArchive, which is for sparc. Set bobbin.yarn.javaHome");
    }

    @Test
    void aClientThatIsNotOnLinuxAsksForTheSettingBeforeUploading() throws IOException {
        var mac = SharedCluster.cli().with("JAVA_TOOL_OPTIONS", "-Dos.name=\"Mac OS X\"");

        var refused = mac.run(
                CLUSTER,
                "--conf",
                "bobbin.hadoop.bobbin.minicluster=false",
                "--conf",
                "spark.yarn.stagingDir=/untouched",
                Cli.PROGRAMS,
                1);

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.stderr()).contains("This machine runs Mac OS X", "Set bobbin.yarn.javaHome");
        assertThat(SharedCluster.hdfs().exists(new org.apache.hadoop.fs.Path("/untouched")))
                .isFalse();
        mac.run(CLUSTER, Cli.PROGRAMS, 1).succeeded();
    }

    private static void add(TarArchiveOutputStream tar, String name, byte[] content) throws IOException {
        var entry = new TarArchiveEntry(name);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
    }
}
