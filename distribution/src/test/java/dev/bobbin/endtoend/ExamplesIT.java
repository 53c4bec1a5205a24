package dev.bobbin.endtoend;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Whole programs, submitted as a user would submit them. */
@ExtendWith(SharedCluster.class)
class ExamplesIT {
    @TempDir
    private Path directory;

    @Test
    void parquetAndOrcWorkOnYarnWithTheirOwnJars() throws IOException {
        var build = Path.of("../columnar-test/target");
        var jars = Stream.of(build.resolve("lib").toFile().listFiles())
                .map(File::getAbsolutePath)
                .collect(joining(","));

        var result = SharedCluster.cli()
                .run(
                        SharedCluster.Mode.CLIENT.submit(),
                        "--jars",
                        jars,
                        "--class",
                        "dev.bobbin.columnar.Columnar",
                        build.resolve("columnar.jar"),
                        "columnar");

        assertThat(result.succeeded().stdout().lines()).hasSize(8).allMatch(line -> line.endsWith(" is right"));
        assertThat(SharedCluster.hdfs()
                        .globStatus(new org.apache.hadoop.fs.Path("columnar/parquet-zstd/dt=*/part-*.zstd.parquet")))
                .hasSize(6);
    }

    @Test
    void piIsEstimated() {
        assertThat(example("Pi", "1000000")).startsWith("Pi is about 3.1");
    }

    @Test
    void pageRankFindsThePageThatAllLinkTo() throws IOException {
        var links = Files.writeString(directory.resolve("links"), "a hub\nb hub\nc hub\nhub a\nhub end\n");

        var ranks = example("PageRank", links)
                .lines()
                .map(line -> line.split("\t", -1))
                .toList();

        assertThat(ranks.getFirst()[1]).isEqualTo("hub");
        assertThat(ranks.stream()
                        .mapToDouble(rank -> Double.parseDouble(rank[0]))
                        .sum())
                .isCloseTo(1, within(0.001));
    }

    @Test
    void logsAreJoinedWithTheirUsers() throws IOException {
        var log = Files.writeString(directory.resolve("access.log"), """
                192.0.2.1 - u1 [05/Jan/2027:10:00:00 +0000] "GET / HTTP/1.1" 200 100
                192.0.2.1 - u1 [05/Jan/2027:10:00:01 +0000] "GET /a HTTP/1.1" 503 -
                192.0.2.2 - u9 [05/Jan/2027:10:00:02 +0000] "GET / HTTP/1.1" 200 7
                torn line
                """);
        var teams = Files.writeString(directory.resolve("teams.csv"), "u1,search\n");

        assertThat(example("LogAnalysis", log, teams)).isEqualTo("""
                (no team): 1 requests, 0 failed, 7 bytes
                search: 2 requests, 1 failed, 100 bytes
                1 lines were not understood
                """);
    }

    private static String example(String name, Object... arguments) {
        return new Cli()
                .run("submit", Cli.INSTALLATION.resolve("examples/" + name + ".java"), List.of(arguments))
                .succeeded()
                .stdout();
    }
}
