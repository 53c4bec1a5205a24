package dev.bobbin.cli.manage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.cli.configure.Configured;
import dev.bobbin.cli.configure.Flags;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.yarn.inspect.Checkup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** {@code bobbin doctor}: takes each step on the way to the cluster, and stops at the first that fails. */
public final class Doctor {
    private static final Duration CONTAINER_PATIENCE = Duration.ofMinutes(1);

    private Doctor() {}

    public static CommandSpec spec() {
        var spec = Arguments.command(
                "doctor",
                "[OPTION...]",
                "Checks the way to the cluster, up to a task in a real container. It takes the settings of a run.");
        return Flags.addTo(
                spec, flag -> flag.name().matches("--(queue|executor-.*|principal|keytab|proxy-user)"), true);
    }

    public static void run(ParseResult parsed) throws IOException {
        var settings =
                Configured.of(Flags.givenIn(parsed), System.getenv()).settings().without(Keys.lists());
        try (var checkup = new Checkup(settings)) {
            step("configuration", checkup::configuration);
            step("credentials", checkup::credentials);
            step("ResourceManager", checkup::resourceManager);
            step("staging", checkup::staging);
            step("queue", checkup::queue);
            step("container", () -> runTask(settings));
        }
    }

    private static void step(String name, Callable<String> check) {
        try {
            System.out.printf("ok      %-16s %s%n", name, check.call());
        } catch (Exception e) {
            System.out.printf("FAILED  %-16s %s%n", name, requireNonNullElse(e.getMessage(), e));
            System.exit(1);
        }
    }

    private static String runTask(Settings given) throws InterruptedException {
        var settings = given.with(Keys.MASTER, "yarn")
                .with(Keys.DEPLOY_MODE, "client")
                .with(Keys.APP_NAME, "bobbin doctor")
                .with(Keys.EXECUTORS, "1")
                .with(Keys.DYNAMIC, "false");
        long start = System.nanoTime();
        try (var bobbin = Bobbin.start(settings.asMap())) {
            var host = bobbin.parallelize(List.of("NM_HOST"), 1)
                    .map(variable -> String.valueOf(System.getenv(variable)))
                    .collectAsync()
                    .get(CONTAINER_PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return String.format(
                    Locale.ROOT, "a task ran on %s after %.1f s", host.getFirst(), (System.nanoTime() - start) / 1e9);
        } catch (ExecutionException e) {
            throw new BobbinException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
        } catch (TimeoutException e) {
            throw new BobbinException(
                    "No task ran within " + CONTAINER_PATIENCE.toSeconds()
                            + " s. The lines above say what it waited for.",
                    e);
        }
    }
}
