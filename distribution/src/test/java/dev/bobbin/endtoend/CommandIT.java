package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command without a cluster. */
class CommandIT {
    private final Cli cli = new Cli();

    @TempDir
    private Path directory;

    @Test
    void aCompactSourceFileRunsWithItsNeighboursHoweverItWasSaved() throws IOException {
        Files.writeString(directory.resolve("Helper.java"), "record Helper(int number) {}");
        var source = Files.writeString(directory.resolve("Main.java"), """
                \uFEFFimport dev.bobbin.*;

                void main(String[] args) {
                    try (var bobbin = Bobbin.start()) {
                        IO.println(args[0] + bobbin.parallelize(List.of(1, 2)).map(Helper::new).collect());
                    }
                }
                """.replace("\n", "\r\n"));

        var result = cli.run("submit", "--master", "local[2]", source, "ü").succeeded();

        assertThat(result).isEqualTo(new Cli.Result(0, "ü[Helper[number=1], Helper[number=2]]\n", ""));
        assertThat(Cli.TEMPORARY).isEmptyDirectory();
    }

    @Test
    void aSourceFileMayUseHadoop() throws IOException {
        var source = Files.writeString(
                directory.resolve("Main.java"),
                "void main() { IO.println(new org.apache.hadoop.fs.Path(\"a/b\").getName()); }");

        assertThat(cli.run("submit", source).succeeded().stdout()).isEqualTo("b\n");
    }

    @Test
    void theProgramsOwnLibrariesWinOverBobbins() throws IOException {
        var library = Files.createDirectories(directory.resolve("com/google/gson"));
        Files.writeString(
                library.resolve("Gson.java"),
                "package com.google.gson; public class Gson { public static String whose() { return \"mine\"; } }");
        var source = Files.writeString(directory.resolve("Main.java"), """
                void main() {
                    try (var bobbin = dev.bobbin.Bobbin.start()) {
                        IO.println(bobbin.parallelize(List.of(1)).map(_ -> com.google.gson.Gson.whose()).collect());
                    }
                }
                """);

        assertThat(cli.run("submit", "--master", "local-cluster[1,1,128]", source)
                        .succeeded()
                        .stdout())
                .isEqualTo("[mine]\n");
    }

    @Test
    void mistakesGetOneMessageAndAnExitCode() throws IOException {
        var broken = Files.writeString(directory.resolve("Broken.java"), "void main() { int x = \"text\"; }");
        var notAJar = Files.writeString(directory.resolve("job.jar"), "text");

        assertRefused(1, "Broken.java:1: error: incompatible types", "submit", broken);
        assertRefused(1, "is not a jar", "submit", notAJar);
        assertRefused(1, "there is no readable file", "submit", "absent.jar");
        assertRefused(1, "Unknown option: '--mastr'", "submit", "--mastr", "local", Cli.PROGRAMS);
        assertRefused(
                1, "runs on this machine", "submit", "--master", "local", "--deploy-mode", "cluster", Cli.PROGRAMS);
        assertRefused(1, "neither HADOOP_CONF_DIR nor", "submit", "--master", "yarn-cluster", Cli.PROGRAMS);
        assertRefused(
                101,
                "There is no class Absent",
                "submit",
                "--master",
                "yarn-cluster",
                "--class",
                "Absent",
                Cli.PROGRAMS);
        assertRefused(1, "No mini cluster was started", "minicluster", "stop", directory);
        assertRefused(1, "There is no command 'sumbit'", "sumbit");
    }

    @Test
    void aMiniClusterDoesNotTakeOverAnothersDirectory() throws IOException {
        var precious = Files.writeString(
                Files.createDirectory(directory.resolve("conf")).resolve("mine.xml"), "mine");

        assertRefused(1, "not a mini cluster's", "minicluster", "start", directory);
        assertThat(precious).hasContent("mine");
    }

    @Test
    void aMiniClusterKeepsItsFilesThroughARestartAndNothingElse() {
        var cluster = directory.resolve("cluster");
        try {
            cli.run("minicluster", "start", cluster, "--nodes", 1).succeeded();
            cli.run("minicluster", "dfs", cluster, "-put", Cli.WORD_COUNT, "kept")
                    .succeeded();
            assertRefused(1, "already running", "minicluster", "start", cluster);
            cli.run("minicluster", "stop", cluster).succeeded();
            assertThat(cluster.resolve("yarn")).doesNotExist();

            cli.run("minicluster", "start", cluster, "--nodes", 1).succeeded();
            assertThat(Cli.WORD_COUNT)
                    .hasContent(cli.run("minicluster", "dfs", cluster, "-cat", "kept")
                            .succeeded()
                            .stdout());
        } finally {
            cli.run("minicluster", "stop", cluster);
        }
    }

    @Test
    void theClassPathIsEnoughToCompileAgainst() {
        var classPath = cli.run("classpath").succeeded().stdout().strip();

        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-cp", classPath, "-d", directory.toString(), Cli.WORD_COUNT.toString()))
                .isZero();
    }

    private void assertRefused(int exitCode, String reason, Object... words) {
        var result = cli.run(words);

        assertThat(result.stderr()).startsWith("bobbin: ").contains(reason).doesNotContain("\tat ");
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.stdout()).isEmpty();
    }
}
