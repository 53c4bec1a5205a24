package dev.bobbin.cli.submit;

import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.ScriptApplication;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Protections;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.Words;
import dev.bobbin.yarn.client.YarnClusterApplication;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What this JVM will start: the user's program itself or, in cluster mode, the application that sends it to YARN.
 *
 * @param settings with the master in its plain spelling and the deploy mode made explicit
 */
record SubmitPlan(Program child, boolean runsProgramHere, Settings settings) {
    /** A pure function of the program, whose first item is its own, and the settings. */
    static SubmitPlan of(Program program, Settings given) {
        var name = program.mainClass().equals(ScriptApplication.class.getName())
                ? program.arguments().getFirst()
                : program.mainClass();
        var settings = given.isGiven(Keys.APP_NAME) ? given : given.with(Keys.APP_NAME, name);
        if (Master.of(given) instanceof Master.Yarn(var mode)) {
            settings = settings.with(Keys.MASTER, "yarn").with(Keys.DEPLOY_MODE, mode.toString());
            if (mode == DeployMode.CLUSTER) {
                return new SubmitPlan(
                        new Program(
                                YarnClusterApplication.class.getName(),
                                List.of(),
                                YarnClusterApplication.argumentsFor(program)),
                        false,
                        settings);
            }
        }
        return new SubmitPlan(program, true, settings);
    }

    /** Lines for {@code --dry-run}. */
    List<String> describe(Program program) {
        var lines = new ArrayList<>(List.of("Starts here: " + child.mainClass(), "Program: " + program.mainClass()));
        program.arguments().forEach(argument -> lines.add("Argument: " + Words.join(List.of(argument))));
        program.items()
                .forEach(item -> lines.add("Ships: %s %s, from %s"
                        .formatted(
                                item.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                                item.name(),
                                Protections.redacted(
                                        "", item.path().isEmpty() ? item.source() : item.path(), settings))));
        return lines;
    }
}
