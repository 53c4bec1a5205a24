package dev.bobbin.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.common.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFilesTest {
    @TempDir
    private Path directory;

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]"));

    @Test
    void theLinesAreTheSameForEverySplitSize() throws IOException {
        var file = Files.writeString(directory.resolve("a b%20ü.txt"), "\uFEFFone\r\ntwo\r\rdrei ü\n\n日本語\r\nlast");

        for (int partitions = 1; partitions <= 40; partitions++) {
            assertThat(bobbin.textFile(file.toString(), partitions).collect())
                    .as("%d partitions", partitions)
                    .containsExactly("one", "two", "", "drei ü", "", "日本語", "last");
        }
    }

    @Test
    void directoriesGlobsListsAndGzipAreRead() throws IOException {
        for (var name : List.of("b.txt", "a.txt", "_SUCCESS", ".hidden")) {
            Files.writeString(directory.resolve(name), name);
        }
        Files.createFile(directory.resolve("empty.txt"));
        try (var zipped = new GZIPOutputStream(Files.newOutputStream(directory.resolve("c.gz")))) {
            zipped.write("zipped".getBytes(UTF_8));
        }

        assertThat(bobbin.textFile(directory.toString()).collect()).containsExactly("a.txt", "b.txt", "zipped");
        assertThat(bobbin.textFile(directory + "/*.gz," + directory + "/{a,b}.txt")
                        .collect())
                .containsExactly("zipped", "a.txt", "b.txt");
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> bobbin.textFile(directory + "/absent").count())
                .hasMessageContaining("There is no file at file:" + directory + "/absent");
    }

    @Test
    void eachPartitionIsSavedAsAFile() {
        var output = directory.resolve("out");
        bobbin.parallelize(List.of("ü", "b"), 3)
                .mapToPair(word -> Pair.of(word, 1))
                .saveAsTextFile(output.toString());

        assertThat(output.toFile().list())
                .containsExactlyInAnyOrder("part-00000", "part-00001", "part-00002", "_SUCCESS");
        assertThat(output.resolve("part-00001")).content(UTF_8).isEqualTo("(ü,1)\n");
        assertThatThrownBy(() -> bobbin.parallelize(List.of(1)).saveAsTextFile(output.toString()))
                .hasMessageContaining("already exists");
        assertThat(output.resolve("part-00002")).hasContent("(b,1)");
    }

    @Test
    void aSaveWhoseFilesDoNotReachTheDriverFails() {
        var pending = directory.resolve("out/_temporary/0").toString();
        try (var single = Bobbin.start(Map.of("bobbin.master", "local"))) {
            // To the driver, this is just as if the first task had written to another node's disk.
            var dataset = single.parallelize(List.of(0, 1), 2).map(n -> {
                try (var committed = Files.newDirectoryStream(Path.of(pending), "task_*")) {
                    committed.forEach(Scratch::delete);
                }
                return n;
            });

            assertThatThrownBy(() -> dataset.saveAsTextFile(directory + "/out"))
                    .hasMessageContaining("only 1 of the 2 files");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @RepeatedTest(5)
    void aFailedSaveLeavesNothing() {
        var failing = bobbin.parallelize(OperatorsTest.numbers(40), 40).map(n -> 1 / (n - 7));

        assertThatThrownBy(() -> failing.saveAsTextFile(directory + "/out"))
                .hasCauseInstanceOf(ArithmeticException.class);
        bobbin.close();
        assertThat(directory).isEmptyDirectory();
    }
}
