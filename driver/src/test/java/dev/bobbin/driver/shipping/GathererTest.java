package dev.bobbin.driver.shipping;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GathererTest {
    @TempDir
    private Path directory;

    @AutoClose
    private final Scratch scratch = Scratch.inTemporaryDirectory();

    @Test
    void globsAliasesAndAddressesFindTheirFiles() throws IOException {
        write("a b/one.txt", "1");
        write("a b/.hidden.txt", "");
        write("c/two.txt", "2");
        write("odd#[1].dat", "3");

        assertThat(namesOf("*/*.txt")).containsExactly("one.txt", "two.txt");
        assertThat(namesOf("c/t?o.txt#other name", "odd#[1].dat")).containsExactly("other name", "odd#[1].dat");
        assertThat(gather(directory.resolve("a b/one.txt").toUri().toString()))
                .containsExactly(Item.of(Item.Kind.FILE, directory.resolve("a b/one.txt")));
    }

    @Test
    void oneNameIsForOneContent() throws IOException {
        write("a/data", "same");
        write("b/data", "same");
        write("c/data", "else");

        assertThat(namesOf("a/data", "b/data", "a/data", "c/data#third")).containsExactly("data", "third");
        assertThatThrownBy(() -> namesOf("a/data", "c/data"))
                .hasMessageContainingAll("both named data", "a/data", "c/data", "#other-name");
    }

    @ParameterizedTest
    @CsvSource({
        "absent,there is no readable file",
        "*.absent,no file matches",
        "a,is a directory",
        "a/*#one,2 files match",
        "a/1#../up,cannot be the name",
        "a/1#,cannot be the name"
    })
    void whatCannotBeShippedIsRefused(String location, String reason) throws IOException {
        write("a/1", "");
        write("a/2", "");

        assertThatThrownBy(() -> namesOf(location))
                .isInstanceOf(BobbinException.class)
                .hasMessageContainingAll("--files names", reason);
    }

    private List<String> namesOf(String... relative) {
        return gather(Stream.of(relative).map(name -> directory + "/" + name).collect(joining(","))).stream()
                .map(Item::name)
                .toList();
    }

    private List<Item> gather(String list) {
        var settings = Settings.NONE.with(Keys.FILES, list);
        return new Gatherer(settings, scratch, Gatherer.Reach.EVERYTHING).gatherAll(List.of(), settings, false);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }
}
