package dev.bobbin.cli.configure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.YarnKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfiguredTest {
    @TempDir
    private Path directory;

    private final Map<String, String> environment = new HashMap<>();

    @Test
    void eachSourceWinsOverThoseBeforeIt() throws IOException {
        environment.put("SPARK_CONF_DIR", directory.toString());
        environment.put("SPARK_EXECUTOR_CORES", "1");
        assertCores(1, "$SPARK_EXECUTOR_CORES");

        write("spark-defaults.conf", "spark.executor.cores 2");
        assertCores(2, "spark-defaults.conf:1");

        write("bobbin-defaults.conf", "\nbobbin.executor.cores=3");
        assertCores(3, "bobbin-defaults.conf:2");

        var own = write("own", "spark.executor.cores=4");
        assertCores(4, "own:1", "--properties-file", own);

        var extra = write("extra", "spark.executor.cores=5");
        assertCores(5, "extra:1", "--extra-properties-file", extra, "--properties-file", own);
        assertCores(
                6,
                "--conf",
                "-c",
                "bobbin.executor.cores=9",
                "-c",
                "spark.executor.cores=6",
                "--extra-properties-file",
                extra);
        assertCores(
                7,
                "--executor-cores",
                "--executor-cores",
                "9",
                "--executor-cores",
                "7",
                "-c",
                "spark.executor.cores=6");
    }

    @Test
    void aPropertiesFileReplacesSparksDefaultsUnlessBothAreAskedFor() throws IOException {
        environment.put("SPARK_CONF_DIR", directory.toString());
        write("spark-defaults.conf", "spark.yarn.queue site");
        var own = write("own", "");

        assertThat(configure("--properties-file", own).settings().get(YarnKeys.QUEUE))
                .isEqualTo("default");
        assertThat(configure("--properties-file", own, "--load-spark-defaults")
                        .settings()
                        .get(YarnKeys.QUEUE))
                .isEqualTo("site");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spark.executor.memory=1536m\nspark.yarn.tags=a,é\n",
                "\uFEFFspark.executor.memory 1.5G\r\nspark.yarn.tags\ta, é\r\n",
                "  spark.executor.memory   =  1.5g  \n\n# note \\\nspark.yarn.tags : a,\\ \n   é  ",
                "spark.executor.memory\u00A01536M\rspark.yarn.tags=a,\\u00e9,\r"
            })
    void aFileMeansTheSameHoweverItWasSaved(String text) throws IOException {
        var settings = configure("--properties-file", write("saved", text)).settings();

        assertThat(settings.get(Keys.EXECUTOR_MEMORY)).isEqualTo(1536L << 20);
        assertThat(settings.get(YarnKeys.TAGS)).containsExactly("a", "é");
    }

    @Test
    void aFileInAnotherEncodingIsNamed() throws IOException {
        for (var charset : List.of(UTF_16, UTF_16LE, ISO_8859_1)) {
            var file = Files.writeString(directory.resolve("other"), "spark.app.name=Größe", charset)
                    .toString();

            assertThatThrownBy(() -> configure("--properties-file", file))
                    .hasMessage(file + " is not UTF-8 text. Save it in that encoding.");
        }
    }

    @Test
    void aBadValueIsReportedWhereItWasGiven() throws IOException {
        var file = write("bad", "# one\nspark.app.name=a\\\n  b\nspark.executor.instances=many\n");

        assertThatThrownBy(() -> configure("--properties-file", file))
                .hasMessage(
                        "spark.executor.instances is 'many', but it must be a whole number from 0. (" + file + ":4)");
        assertThatThrownBy(() -> configure("--num-executors", "many"))
                .hasMessage("--num-executors is 'many', but it must be a whole number from 0.");
    }

    @Test
    void anUnknownKeyOfBobbinsGetsTheNearestAndOneOfSparksIsKept() throws IOException {
        assertThatThrownBy(() -> configure("-c", "bobbin.executor.memroy=1g"))
                .hasMessageContaining("bobbin.executor.memory");

        var configured =
                configure("-c", "spark.sql.ansi.enabled=true", "-c", "spark.hadoop.a=b", "-c", "spark.yarn.queue=q");
        assertThat(configured.foreignKeys()).containsExactly("spark.sql.ansi.enabled");
    }

    @Test
    void whatSuitsOnlySparkIsLeftOutOfTheSitesDefaults() throws IOException {
        environment.put("SPARK_CONF_DIR", directory.toString());
        write("spark-defaults.conf", """
      spark.executor.extraClassPath /usr/lib/hadoop-lzo/lib/*:/opt/jdbc/*
      spark.executor.extraJavaOptions -verbose:gc -XX:+UseConcMarkSweepGC -XX:MaxPermSize=1g -Xss4m "-Dsite=a b"
      """);

        var configured = configure();

        assertThat(configured.settings().get(Keys.EXECUTOR_CLASS_PATH)).isEqualTo("/opt/jdbc/*");
        assertThat(configured.settings().get(Keys.EXECUTOR_JAVA_OPTIONS)).containsExactly("-Xss4m", "-Dsite=a b");
        assertThat(configured.leftOut())
                .hasSize(4)
                .contains("-verbose:gc", "-XX:+UseConcMarkSweepGC", "-XX:MaxPermSize=1g");
    }

    @Test
    void referencesAreFilledInAndSecretsAreHidden() throws IOException {
        environment.put("TEAM", "data");
        var configured = configure(
                "-c",
                "spark.yarn.queue=${env:TEAM}",
                "--name",
                "${spark.yarn.queue}-${env:ABSENT}",
                "-c",
                "spark.hadoop.fs.s3a.secret.key=hunter2");

        assertThat(configured.describe(configured.settings()))
                .containsExactly(
                        "bobbin.app.name=data-${env:ABSENT}  (--name)",
                        "bobbin.hadoop.fs.s3a.secret.key=(redacted)  (--conf)",
                        "bobbin.yarn.queue=data  (--conf)");
    }

    private void assertCores(int cores, String origin, String... words) throws IOException {
        var configured = configure(words);

        assertThat(configured.settings().get(Keys.EXECUTOR_CORES)).isEqualTo(cores);
        assertThat(configured.sources().get(Keys.EXECUTOR_CORES.key()).origin()).endsWith(origin);
    }

    private Configured configure(String... words) throws IOException {
        var spec = Flags.addTo(Arguments.command("test", ""), _ -> true, true);
        return Configured.of(Flags.givenIn(Arguments.parse(spec, List.of(words)).orElseThrow()), environment);
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }
}
