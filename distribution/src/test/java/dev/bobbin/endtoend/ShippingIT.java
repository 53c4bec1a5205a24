package dev.bobbin.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.programs.Shipped;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Jars, files and archives behave alike in every mode. */
@ExtendWith(SharedCluster.class)
class ShippingIT {
    private static final int LARGE = 5 << 20;

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({"local[1],''", "'local-cluster[1,1,128]',''", "yarn-client,''", "yarn-cluster,''", "yarn-cluster,hdfs"})
    void everyKindOfSourceReachesTheDriverAndTasks(String master, String forced) throws IOException {
        Samples.text(directory.resolve("a b/spaced ü.txt"), "spaced");
        Samples.text(directory.resolve("web/page.txt"), "web");
        var everywhere = Samples.text(directory.resolve("everywhere.txt"), "everywhere");
        var jar = Samples.zip(directory.resolve("lib/small.jar"), "small", "small jar", 0);
        var files = List.of(
                directory + "/a b/*.txt",
                "local:" + everywhere,
                onHdfs(Samples.text(directory.resolve("small.txt"), "small remote")) + "#alias",
                onHdfs(Samples.text(directory.resolve("large one.txt"), "large remote\n" + "x".repeat(LARGE))));
        var archives = List.of(
                Samples.tar(directory.resolve("tree.tar.gz"), directory.resolve("web")) + "#tree",
                Samples.zip(directory.resolve("large.zip"), "in/side", "large zip", LARGE)
                        .toString(),
                onHdfs(Samples.zip(directory.resolve("remote.zip"), "inside", "remote zip", LARGE)) + "#remote");

        try (var server = WebServer.of(directory.resolve("web"))) {
            var result = SharedCluster.cli()
                    .run(
                            "submit",
                            "--master",
                            master,
                            "-c",
                            "spark.executor.instances=1",
                            "-c",
                            "spark.yarn.dist.forceDownloadSchemes=" + forced,
                            "--files",
                            String.join(",", files) + "," + server.address() + "/page.txt",
                            "--archives",
                            String.join(",", archives),
                            "--jars",
                            jar.getParent() + "/*.jar,"
                                    + onHdfs(Samples.zip(directory.resolve("large.jar"), "large", "large jar", LARGE)),
                            Cli.program(Shipped.class),
                            "spaced ü.txt",
                            "everywhere.txt",
                            "alias",
                            "large one.txt",
                            "page.txt",
                            "tree/page.txt",
                            "large.zip/in/side",
                            "remote/inside",
                            "resource/small",
                            "resource/large")
                    .succeeded();

            assertThat(result.stdout())
                    .isEqualTo(
                            "[spaced, everywhere, small remote, large remote, web, web, large zip, remote zip, small jar, large jar]\n"
                                    .repeat(2));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT", "CLUSTER"})
    void thousandsOfEntriesAreNoTrouble(SharedCluster.Mode mode) throws IOException {
        var locations = new ArrayList<String>();
        for (int i = 0; i < 3000; i++) {
            locations.add(
                    Samples.text(directory.resolve("files/" + i), "file " + i).toString());
            Samples.zip(directory.resolve("jars/" + i + ".jar"), "r" + i, "jar " + i, 0);
        }
        var properties = Samples.text(directory.resolve("many.conf"), "spark.files=" + String.join(",", locations));

        var result = SharedCluster.cli()
                .run(
                        mode.submit(),
                        "--num-executors",
                        1,
                        "--properties-file",
                        properties,
                        "--jars",
                        directory + "/jars/*",
                        Cli.program(Shipped.class),
                        "2999",
                        "resource/r2999");

        assertThat(result.succeeded().stdout()).isEqualTo("[file 2999, jar 2999]\n".repeat(2));
    }

    @Test
    void aClashOfNamesOrAMissingFileIsRefusedBeforeAnyUpload() throws IOException {
        var one = Samples.text(directory.resolve("a/data"), "one");
        var other = Samples.text(directory.resolve("data"), "other");
        var submit = SharedCluster.Mode.CLUSTER.submit();

        SharedCluster.cli()
                .run(submit, "--files", one + "," + onHdfs(other), Cli.PROGRAMS)
                .refused("both named data");
        SharedCluster.cli()
                .run(submit, "--files", "hdfs:///absent", Cli.PROGRAMS)
                .refused("--files names hdfs:///absent");
    }

    @ParameterizedTest
    @CsvSource({"CLIENT,target/old-libraries", "CLUSTER,../columnar-test/target/lib"})
    void aFatJarKeepsItsOwnLibrariesAndMayContainHadoop(SharedCluster.Mode mode, Path libraries) throws IOException {
        var fat = merge(libraries);
        var source = Samples.text(directory.resolve("Main.java"), """
      static String whose() throws Exception {
          var json = new com.fasterxml.jackson.databind.ObjectMapper();
          var bytes = com.google.protobuf.ByteString.copyFromUtf8(json.writeValueAsString(List.of(1)));
          var own = Stream.of(json.getClass(), bytes.getClass(), com.google.common.base.Joiner.class)
                  .allMatch(type -> type.getClassLoader() == MethodHandles.lookup().lookupClass().getClassLoader());
          return bytes.toStringUtf8() + own;
      }

      void main(String[] args) throws Exception {
          try (var bobbin = dev.bobbin.Bobbin.start()) {
              bobbin.parallelize(List.of(1), 1).map(_ -> whose()).saveAsTextFile(args[0]);
              IO.println(whose() + bobbin.textFile(args[0]).collect());
          }
      }
      """);

        var result = SharedCluster.cli().run(mode.submit(), "--num-executors", 1, "--jars", fat, source, "fat-" + mode);

        assertThat(result.succeeded().stdout()).isEqualTo("[1]true[[1]true]\n");
    }

    /** As a shade plugin would, with the old Jackson and Guava added. */
    private Path merge(Path libraries) throws IOException {
        var fat = directory.resolve("fat.jar");
        var seen = new HashSet<String>();
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(fat)));
                var jars = Files.list(libraries);
                var old = Files.list(Path.of("target/old-libraries"))) {
            out.setLevel(0);
            for (var jar : Stream.concat(
                            jars.filter(file -> !file.toString().contains("/jackson-"))
                                    .sorted(),
                            old)
                    .toList()) {
                try (var zip = new ZipFile(jar.toFile())) {
                    for (var entry : zip.stream()
                            .filter(entry ->
                                    !entry.getName().matches(".*(\\.(SF|RSA|MF|so|dll|dylib)|module-info.class)")
                                            && seen.add(entry.getName()))
                            .toList()) {
                        out.putNextEntry(new ZipEntry(entry.getName()));
                        zip.getInputStream(entry).transferTo(out);
                    }
                }
            }
        }
        return fat;
    }

    private static String onHdfs(Path file) throws IOException {
        var name = "/shipped/" + file.getFileName();
        SharedCluster.hdfs()
                .copyFromLocalFile(new org.apache.hadoop.fs.Path(file.toUri()), new org.apache.hadoop.fs.Path(name));
        return "hdfs://" + name;
    }
}
