package dev.bobbin.common.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource({"2g,2048", "2G,2048", "2048m,2048", "1.5g,1536", "512,512", "' 1 GB ',1024", "1048576k,1024"})
    void memoryIsReadAsPeopleWriteIt(String text, long mebibytes) {
        assertThat(Settings.NONE.with(Keys.EXECUTOR_MEMORY, text).get(Keys.EXECUTOR_MEMORY))
                .isEqualTo(mebibytes << 20);
    }

    @ParameterizedTest
    @CsvSource({"3s,3000", "250,250", "1min,60000", "1m,60000", "0.5s,500", "2h,7200000"})
    void timesTakeTheUnitOfTheirKeyUnlessTheyNameOne(String text, long millis) {
        assertThat(Settings.NONE.with(Keys.LOCALITY_WAIT, text).get(Keys.LOCALITY_WAIT))
                .hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lots", "-1g", "2x", "1.2.3g", "99999999p"})
    void aBadValueIsRefusedWithWhatWasExpected(String text) {
        assertThatThrownBy(() -> Settings.of(Map.of("spark.executor.memory", text)))
                .hasMessage("bobbin.executor.memory is '%s', but it must be a size such as 512m or 2g.", text);
    }

    @Test
    void sparkIsAnotherSpellingOfBobbin() {
        var settings = Settings.of(Map.of("spark.executor.cores", "3", "spark.executorEnv.A", "b"));

        assertThat(settings.get(Keys.EXECUTOR_CORES)).isEqualTo(3);
        assertThat(settings.text("spark.executor.cores")).contains("3");
        assertThat(settings.under(Keys.EXECUTOR_ENVIRONMENT)).isEqualTo(Map.of("A", "b"));
    }

    @Test
    void quotesGroupOptionsAndNothingIsExpanded() {
        assertThat(Words.split(" -Da='x y' \"-Db=it's \\\"so\\\"\" -Dc=$HOME`id`\\ z -Dd= '' '\\n'"))
                .containsExactly("-Da=x y", "-Db=it's \"so\"", "-Dc=$HOME`id` z", "-Dd=", "", "\\n");
        assertThatThrownBy(() -> Settings.NONE.with(Keys.DRIVER_JAVA_OPTIONS, "-Da='x"))
                .hasMessageContaining("quotes are closed");
    }

    /** {@code -Dregenerate} rewrites the page. */
    @Test
    void theReferencePageIsThatOfTheDefinitions() throws IOException {
        var page = Path.of("../docs/settings.md");
        var header = "| Key | Default | Meaning |\n|---|---|---|\n";
        var text = Files.readString(page);
        var expected = text.substring(0, text.indexOf(header))
                + header
                + Keys.all().stream()
                        .map(setting -> "| `%s` | %s | %s |\n"
                                .formatted(
                                        setting.key(),
                                        Optional.ofNullable(setting.defaultText())
                                                .filter(value -> !value.isEmpty())
                                                .map(value -> "`" + value.replace("|", "\\|") + "`")
                                                .orElse(""),
                                        setting.help()))
                        .collect(joining());
        if (System.getProperty("regenerate") != null) {
            Files.writeString(page, expected);
        }

        assertThat(page).content(UTF_8).isEqualTo(expected);
    }
}
