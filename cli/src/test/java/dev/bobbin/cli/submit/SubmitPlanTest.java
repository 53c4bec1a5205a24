package dev.bobbin.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.client.YarnClusterApplication;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubmitPlanTest {
    private static final Program PROGRAM =
            new Program("example.Job", List.of(Item.of(Item.Kind.JAR, Path.of("/job.jar"))), List.of("--", "in"));

    @Test
    void allThatFollowsTheProgramIsItsOwn() {
        var words = List.of("--master", "-h", "", "--", "@file", "${user.home}", "\"quoted\"", "--conf=x");

        var parsed = SubmitArguments.parse(Stream.concat(Stream.of("--name=a=b", "job.jar"), words.stream())
                        .toList())
                .orElseThrow();

        assertThat(parsed.resource()).isEqualTo("job.jar");
        assertThat(parsed.programArguments()).isEqualTo(words);
        assertThat(parsed.value("--name")).contains("a=b");
        assertThat(parsed.has("--master")).isFalse();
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

        assertThat(plan.child().mainClass()).isEqualTo(YarnClusterApplication.class.getName());
        assertThat(Program.codec().fromText(plan.child().arguments().getFirst()))
                .isEqualTo(PROGRAM);
        assertThat(plan.settings().asMap())
                .containsEntry("bobbin.master", "yarn")
                .containsEntry("bobbin.submit.deployMode", "cluster");
    }
}
