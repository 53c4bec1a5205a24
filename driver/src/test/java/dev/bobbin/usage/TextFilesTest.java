package dev.bobbin.usage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.TaskContext;
import io.airlift.compress.v3.zstd.ZstdOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({
        "UTF-8,''",
        "UTF-8,.gz",
        "UTF-8,.bz2",
        "UTF-8,.zst",
        "UTF-16LE,''",
        "UTF-16,.gz",
        "windows-1252,''",
        "IBM037,''"
    })
    void randomTextReadsTheSameHoweverItIsStoredAndSplit(String charsetName, String suffix) throws IOException {
        var charset = Charset.forName(charsetName);
        for (int seed = 0; seed < 12; seed++) {
            var random = new SplittableRandom(seed);
            var pieces = List.of("\n", "\r", "\r\n", "a", "ü", " ", "x".repeat(seed == 0 ? 300_000 : 7));
            var text = random.ints(random.nextInt(60), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            var mark = random.nextBoolean() && Set.of("UTF-8", "UTF-16LE").contains(charsetName) ? "\uFEFF" : "";
            var file = write(seed + suffix, (mark + text).getBytes(charset));

            for (int partitions : new int[] {1, 2, random.nextInt(3, 50)}) {
                assertThat(bobbin.textFile(file, partitions, charset).collect())
                        .as("seed %d in %d partitions", seed, partitions)
                        .isEqualTo(text.lines().toList());
            }
            assertThat(bobbin.wholeTextFiles(file, 1, charset).collect())
                    .containsExactly(Pair.of("file:" + file, text));
        }
    }

    @Test
    void aBzip2FileIsSplit() throws IOException {
        var lines =
                new SplittableRandom(1).longs(150_000).mapToObj(Long::toString).toList();
        var dataset =
                bobbin.textFile(write("large.bz2", String.join("\r\n", lines).getBytes(UTF_8)), 3);

        assertThat(dataset.collect()).isEqualTo(lines);
        assertThat(dataset.glom().map(List::size).collect()).hasSize(3).doesNotContain(0);
    }

    @ParameterizedTest
    @CsvSource({
        ".gz,cut",
        ".gz,flip",
        ".bz2,cut",
        ".bz2,flip",
        ".bz2,plain",
        ".zst,cut",
        ".zst,flip",
        ".gz,plain",
        ".zst,plain"
    })
    void aDamagedFileIsNamed(String suffix, String damage) throws IOException {
        byte[] text = new SplittableRandom(1)
                .longs(100_000)
                .mapToObj(Long::toString)
                .collect(joining("\n"))
                .getBytes(UTF_8);
        var file = Path.of(write("damaged" + suffix, text));
        byte[] bytes = damage.equals("plain") ? text : Files.readAllBytes(file);
        bytes[bytes.length * 3 / 4] ^= (byte) (damage.equals("flip") ? 0x10 : 0);
        Files.write(file, Arrays.copyOf(bytes, damage.equals("cut") ? bytes.length * 3 / 4 : bytes.length));

        assertThatThrownBy(bobbin.textFile(directory.toString())::count).hasMessageContaining(file.toString());
    }

    @Test
    void bytesThatAreNotTextAreNamedOrOnRequestReplaced() throws IOException {
        var file = write("latin.txt", "plain\ncafé".getBytes(ISO_8859_1));

        assertThatThrownBy(bobbin.textFile(file)::count)
                .hasMessageContainingAll(file, "byte 9 is not UTF-8", "replaceMalformedText");
        assertThat(bobbin.textFile(write("marked.txt", "\uFFFD".getBytes(UTF_8)))
                        .collect())
                .containsExactly("\uFFFD");
        try (var lenient = Bobbin.start(Map.of("bobbin.files.replaceMalformedText", "true"))) {
            assertThat(lenient.textFile(file).collect()).containsExactly("plain", "caf\uFFFD");
        }
    }

    @Test
    void thousandsOfSmallFilesShareAFewTasksAndEachRecordKnowsItsFile() throws IOException {
        for (int n = 0; n < 3000; n++) {
            Files.writeString(
                    Files.createDirectories(directory.resolve("dt=" + n % 3)).resolve(n + ".txt"),
                    "dt=" + n % 3 + "/" + n + ".txt");
        }
        var lines = bobbin.textFile(directory.toString());

        assertThat(lines.getNumPartitions()).isBetween(2, 10);
        assertThat(lines.filter(line ->
                                TaskContext.current().inputFile().orElseThrow().endsWith(line))
                        .count())
                .isEqualTo(3000);
    }

    @Test
    void aCodecThatOnlyTheSiteHasStopsNoReading() throws IOException {
        try (var site = Bobbin.start(Map.of("spark.hadoop.io.compression.codecs", "com.example.AbsentCodec"))) {
            assertThat(site.textFile(write("a.gz", "a".getBytes(UTF_8))).collect())
                    .containsExactly("a");
        }
    }

    @Test
    void binaryFilesAreReadWholeOrInRecords() throws IOException {
        var file = write("ten", new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
        write("nothing", new byte[0]);

        assertThat(bobbin.binaryFiles(directory.toString())
                        .repartition(1)
                        .mapValues(content -> content.toArray().length)
                        .values()
                        .collect())
                .containsExactly(0, 10);
        assertThat(bobbin.binaryFiles(file).first().value().toArray()).hasSize(10);
        assertThat(bobbin.binaryRecords(file, 2)
                        .map(record -> record[0] + "" + record[1])
                        .collect())
                .containsExactly("01", "23", "45", "67", "89");
        assertThatThrownBy(bobbin.binaryRecords(file, 4)::count)
                .hasMessageContainingAll(file, "2 bytes into a record of 4");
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

    /** Compresses as the name says. */
    private String write(String name, byte[] content) throws IOException {
        var file = directory.resolve(name);
        try (var raw = Files.newOutputStream(file);
                var out = switch (name.substring(name.lastIndexOf('.') + 1)) {
                    case "gz" -> new GZIPOutputStream(raw);
                    case "bz2" -> new BZip2CompressorOutputStream(raw, 1);
                    case "zst" -> new ZstdOutputStream(raw);
                    default -> raw;
                }) {
            out.write(content);
        }
        return file.toString();
    }
}
