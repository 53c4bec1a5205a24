package dev.bobbin.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.client.YarnClusterApplication;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubmitPlanTest {
    private static final Program PROGRAM =
            new Program("example.Job", List.of("/job.jar", "/lib.jar"), List.of("--", "in"));

    @Test
    void allThatFollowsTheProgramIsItsOwn() {
        var words = List.of("--master", "-h", "", "--", "@file", "${user.home}", "\"quoted\"", "--conf=x");
        var parsed = parse(Stream.concat(Stream.of("--name=a=b", "job.jar"), words.stream())
                .toArray(String[]::new));

        assertThat(parsed.resource()).isEqualTo("job.jar");
        assertThat(parsed.programArguments()).isEqualTo(words);
        assertThat(parsed.settings().asMap()).isEqualTo(Map.of("bobbin.app.name", "a=b"));
    }

    @Test
    void aFlagWinsOverASettingAndTheLastOfEachWins() {
        var settings = parse(
                        "--queue",
                        "first",
                        "--queue",
                        "flag",
                        "--conf",
                        "spark.yarn.queue=conf",
                        "-c",
                        "spark.x=1",
                        "--conf",
                        "bobbin.x=a=b,c",
                        "job.jar")
                .settings();

        assertThat(settings.asMap()).isEqualTo(Map.of("bobbin.yarn.queue", "flag", "bobbin.x", "a=b,c"));
    }

    @Test
    void aBadValueIsReportedUnderItsFlag() {
        assertThatThrownBy(() -> parse("--num-executors", "many", "job.jar"))
                .hasMessage("--num-executors is 'many', but it must be a whole number from 1.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local[2]", "yarn", "yarn-client"})
    void inClientModeTheChildIsTheProgram(String master) {
        var plan = SubmitPlan.of(PROGRAM, Settings.NONE.with(Keys.MASTER, master));

        assertThat(plan.child()).isEqualTo(PROGRAM);
        assertThat(plan.settings().get(Keys.APP_NAME)).isEqualTo("example.Job");
    }

    @Test
    void inClusterModeTheChildSendsTheProgramToYarn() {
        var plan = SubmitPlan.of(PROGRAM, Settings.NONE.with(Keys.MASTER, "yarn-standalone"));

        assertThat(plan.child())
                .isEqualTo(new Program(
                        YarnClusterApplication.class.getName(),
                        List.of(),
                        List.of("example.Job", "/job.jar", "/lib.jar", "--", "--", "in")));
        assertThat(plan.settings().asMap())
                .containsEntry("bobbin.master", "yarn")
                .containsEntry("bobbin.submit.deployMode", "cluster");
    }

    private static SubmitArguments parse(String... words) {
        return SubmitArguments.parse(List.of(words)).orElseThrow();
    }
}
