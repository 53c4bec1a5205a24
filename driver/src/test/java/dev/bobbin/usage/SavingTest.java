package dev.bobbin.usage;

import static dev.bobbin.usage.OperatorsTest.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.Quadruple;
import dev.bobbin.SaveOption;
import dev.bobbin.Triple;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.hadoop.Hadoop;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavingTest {
    record Reading(String place, double value) implements Serializable {}

    record Unsaveable(int number) {}

    @TempDir
    private Path directory;

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]"));

    @Test
    void eachPartitionIsSavedAsAFile() {
        var output = directory.resolve("out");

        bobbin.parallelize(List.of("ü", "b"), 3)
                .mapToPair(word -> Pair.of(word, 1))
                .saveAsTextFile(output.toString());

        assertThat(directory.toFile().list()).containsExactly("out");
        assertThat(output.toFile().list())
                .containsExactlyInAnyOrder("part-00000", "part-00001", "part-00002", "_SUCCESS");
        assertThat(output.resolve("part-00001")).content(UTF_8).isEqualTo("(ü,1)\n");
        assertThatThrownBy(() -> bobbin.parallelize(List.of(1)).saveAsTextFile(output.toString()))
                .hasMessageContaining("already exists");
        assertThat(output.resolve("part-00002")).hasContent("(b,1)");
    }

    @Test
    void anEmptyDatasetIsSavedAndReadBack() {
        bobbin.emptyRDD().saveAsTextFile(directory + "/a b%20c:d/out");

        assertThat(directory.resolve("a b%20c:d/out").toFile().list()).containsExactly("_SUCCESS");
    }

    @ParameterizedTest
    @CsvSource({"GZIP,.gz", "BZIP2,.bz2", "ZSTD,.zst"})
    void outputIsCompressedOnRequest(SaveOption compression, String suffix) {
        var dataset = bobbin.parallelize(numbers(1000), 2).filter(n -> n < 500);

        dataset.saveAsTextFile(directory + "/text", compression);
        dataset.saveAsObjectFile(directory + "/objects", compression);

        assertThat(directory.resolve("text/part-00000" + suffix)).exists();
        assertThat(bobbin.textFile(directory + "/text").map(Integer::valueOf).collect())
                .isEqualTo(numbers(500));
        assertThat(bobbin.objectFile(directory + "/objects").collect())
                .containsExactlyInAnyOrderElementsOf(numbers(500));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Lz4Codec",
                "SnappyCodec",
                "DefaultCodec",
                "ZStandardCodec",
                "com.hadoop.compression.lzo.LzopCodec"
            })
    void hadoopsOwnCodecsWorkWithoutItsNativeLibraryAndNoticeAFileCutShort(String codec) throws IOException {
        var settings = Hadoop.of(bobbin).hadoopConfiguration();
        settings.setBoolean("mapreduce.output.fileoutputformat.compress", true);
        settings.set(
                "mapreduce.output.fileoutputformat.compress.codec",
                codec.contains(".") ? codec : "org.apache.hadoop.io.compress." + codec);

        bobbin.parallelize(numbers(1000), 1).saveAsTextFile(directory + "/out");

        assertThat(directory.resolve("out/part-00000")).doesNotExist();
        assertThat(bobbin.textFile(directory + "/out").map(Integer::valueOf).collect())
                .isEqualTo(numbers(1000));
        var file = directory
                .resolve("out")
                .toFile()
                .listFiles((_, name) -> name.startsWith("part"))[0]
                .toPath();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
        assertThatThrownBy(bobbin.textFile(directory + "/out")::count).hasMessageContaining(file.toString());
    }

    @Test
    void whatARunKilledBetweenItsTwoRenamesHadMovedComesBack() throws IOException {
        var output = directory + "/out";
        bobbin.parallelize(numbers(2), 1).saveAsTextFile(output);
        var staging = ".bobbin-" + Long.toHexString(Contents.hash("out")) + "-killed";
        Files.createDirectories(directory.resolve(staging + "/output" + staging));
        Files.move(Path.of(output), directory.resolve(staging + "/replaced"));
        assertThatThrownBy(bobbin.textFile(directory + "/*/*")::first)
                .isInstanceOf(UnsupportedOperationException.class);

        bobbin.textFile(output).map(line -> line + "!").saveAsTextFile(output, SaveOption.OVERWRITE);

        assertThat(bobbin.textFile(output).collect()).containsExactly("0!", "1!");
    }

    @Test
    void outputIsReplacedOnlyOnceTheNewIsCompleteAndMayBeTheInput() {
        var output = directory + "/out";
        bobbin.parallelize(numbers(4), 4).saveAsTextFile(output);
        var saved = bobbin.textFile(output).map(Integer::valueOf);

        assertThatThrownBy(() -> saved.map(n -> 6 / (3 - n)).saveAsTextFile(output, SaveOption.OVERWRITE))
                .hasCauseInstanceOf(ArithmeticException.class);
        saved.map(n -> n * 2).coalesce(1).saveAsTextFile(output, SaveOption.OVERWRITE);

        assertThat(bobbin.textFile(output).collect()).containsExactly("0", "2", "4", "6");
        assertThatThrownBy(saved::count).hasMessageContaining("the program has overwritten it");
        assertThat(directory.toFile().list()).containsExactly("out");
    }

    @Test
    void aSaveWhoseTasksDoNotSeeTheDriversFilesFails() {
        var parent = directory.toString();
        try (var single = Bobbin.start(Map.of("bobbin.master", "local"))) {
            // To the second task, this is just as if it ran on a node with a disk of its own.
            var dataset = single.parallelize(List.of(0, 1), 2).map(n -> {
                try (var staged = Files.newDirectoryStream(Path.of(parent))) {
                    Files.delete(staged.iterator().next().resolve("claim"));
                }
                return n;
            });

            assertThatThrownBy(() -> dataset.saveAsTextFile(parent + "/out"))
                    .hasMessageContaining("a file system that all nodes share");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @RepeatedTest(5)
    void aFailedSaveLeavesNothing() {
        var failing = bobbin.parallelize(numbers(40), 40).map(n -> 1 / (n - 7));

        assertThatThrownBy(() -> failing.saveAsTextFile(directory + "/out"))
                .hasCauseInstanceOf(ArithmeticException.class);

        bobbin.close();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void objectsComeBackAsTheyWere() {
        var records = Arrays.<Object>asList(new Reading("\ud800", -0.0), null, Pair.of(DayOfWeek.MONDAY, List.of(1)));

        bobbin.parallelize(records, 1).saveAsObjectFile(directory + "/out");
        bobbin.parallelize(List.of(1, 2)).groupBy(_ -> "all", 1).saveAsObjectFile(directory + "/groups");

        assertThat(bobbin.objectFile(directory + "/out").collect()).isEqualTo(records);
        assertThat(bobbin.objectFile(directory + "/groups").collect()).containsExactly(Pair.of("all", List.of(1, 2)));
        assertThatThrownBy(
                        () -> bobbin.parallelize(List.of(new Unsaveable(1))).saveAsObjectFile(directory + "/refused"))
                .hasMessageContaining("Unsaveable is not Serializable");
    }

    /** The file was written by version 0.1.0, and must never be written again. */
    @Test
    void theObjectFileOfTheFirstReleaseOpens() {
        assertThat(bobbin.objectFile("src/test/resources/objects-0.1.0").collect())
                .containsExactly(
                        Pair.of("a", 1),
                        new Triple<>(1L, 2.0, null),
                        new Quadruple<>('a', "b", List.of(3), DayOfWeek.MONDAY),
                        null);
    }
}
