package dev.bobbin.cli.submit;

import dev.bobbin.common.program.Program;
import dev.bobbin.common.settings.DeployMode;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.client.YarnClusterApplication;
import java.util.List;

/**
 * What this JVM will start: the user's program itself or, in cluster mode, the application that sends it to YARN.
 *
 * @param settings with the master in its plain spelling and the deploy mode made explicit
 */
record SubmitPlan(String childMainClass, List<String> childClassPath, List<String> childArguments, Settings settings) {
    /** A pure function of the program, whose first jar is its own, and the settings. */
    static SubmitPlan of(Program program, Settings given) {
        var settings = given.isGiven(Keys.APP_NAME) ? given : given.with(Keys.APP_NAME, program.mainClass());
        if (Master.of(given) instanceof Master.Yarn(var mode)) {
            settings = settings.with(Keys.MASTER, "yarn").with(Keys.DEPLOY_MODE, mode.toString());
            if (mode == DeployMode.CLUSTER) {
                return new SubmitPlan(
                        YarnClusterApplication.class.getName(),
                        List.of(),
                        YarnClusterApplication.argumentsFor(program),
                        settings);
            }
        }
        return new SubmitPlan(program.mainClass(), program.jars(), program.arguments(), settings);
    }

    boolean runsProgramHere() {
        return !childClassPath.isEmpty();
    }

    Program child() {
        return new Program(childMainClass, childClassPath, childArguments);
    }
}
