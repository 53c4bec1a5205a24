package dev.bobbin.cli.configure;

import dev.bobbin.BobbinException;
import dev.bobbin.cli.arguments.Arguments;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.YarnKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** The flags of spark-submit that stand for settings, for every command that reaches a cluster. */
public final class Flags {
    /** Where a flag has an effect. */
    public enum Scope {
        EVERYWHERE,
        /** Other masters have it in their URL, and a script has no executors. */
        YARN_EXECUTORS,
        YARN,
        CLUSTER_MODE,
        JAVA,
        PYTHON,
        STANDALONE
    }

    /** A flag that is not {@code common} is shown only by {@code --help-all}. */
    public record Flag(
            String name, String label, @Nullable Setting<?> setting, Scope scope, boolean common, String help) {}

    public static final List<Flag> ALL = List.of(
            new Flag(
                    "--master",
                    "URL",
                    Keys.MASTER,
                    Scope.EVERYWHERE,
                    true,
                    "yarn, local[N], local[*] (the default) or local-cluster[N,cores,MiB]."),
            new Flag(
                    "--deploy-mode",
                    "MODE",
                    Keys.DEPLOY_MODE,
                    Scope.EVERYWHERE,
                    true,
                    "Run the driver here (client) or on YARN (cluster)."),
            new Flag("--name", "NAME", Keys.APP_NAME, Scope.EVERYWHERE, false, "The application's name."),
            new Flag("--queue", "QUEUE", YarnKeys.QUEUE, Scope.YARN, true, "The YARN queue."),
            new Flag("--num-executors", "N", Keys.EXECUTORS, Scope.YARN_EXECUTORS, true, "How many executors (2)."),
            new Flag(
                    "--executor-cores",
                    "N",
                    Keys.EXECUTOR_CORES,
                    Scope.YARN_EXECUTORS,
                    true,
                    "Cores of each executor (1)."),
            new Flag(
                    "--executor-memory",
                    "SIZE",
                    Keys.EXECUTOR_MEMORY,
                    Scope.YARN_EXECUTORS,
                    true,
                    "Heap of each executor (1g)."),
            new Flag(
                    "--driver-memory",
                    "SIZE",
                    Keys.DRIVER_MEMORY,
                    Scope.EVERYWHERE,
                    true,
                    "Heap of the driver (in cluster mode, 1g)."),
            new Flag(
                    "--driver-cores",
                    "N",
                    Keys.DRIVER_CORES,
                    Scope.CLUSTER_MODE,
                    false,
                    "Cores of the driver in cluster mode (1)."),
            new Flag("--jars", "LIST", Keys.JARS, Scope.JAVA, true, "Further jars, separated by commas."),
            new Flag(
                    "--packages",
                    "LIST",
                    Keys.PACKAGES,
                    Scope.JAVA,
                    true,
                    "Further jars, as Maven's group:artifact:version."),
            new Flag(
                    "--exclude-packages",
                    "LIST",
                    Keys.EXCLUDED_PACKAGES,
                    Scope.JAVA,
                    false,
                    "Dependencies to leave out, as group:artifact."),
            new Flag(
                    "--repositories", "LIST", Keys.REPOSITORIES, Scope.JAVA, false, "Maven repositories to try first."),
            new Flag("--files", "LIST", Keys.FILES, Scope.EVERYWHERE, true, "Files for the driver and for tasks."),
            new Flag("--archives", "LIST", Keys.ARCHIVES, Scope.EVERYWHERE, false, "Archives to unpack for them."),
            new Flag(
                    "--py-files",
                    "LIST",
                    Keys.PYTHON_FILES,
                    Scope.PYTHON,
                    false,
                    "Modules and zips for a Python program."),
            new Flag(
                    "--driver-java-options",
                    "TEXT",
                    Keys.DRIVER_JAVA_OPTIONS,
                    Scope.JAVA,
                    false,
                    "Options for the driver's JVM."),
            new Flag(
                    "--driver-class-path",
                    "PATH",
                    Keys.DRIVER_CLASS_PATH,
                    Scope.JAVA,
                    false,
                    "A class path on the driver's machine."),
            new Flag(
                    "--driver-default-class-path",
                    "PATH",
                    Keys.DRIVER_DEFAULT_CLASS_PATH,
                    Scope.JAVA,
                    false,
                    "The same, after that one."),
            new Flag(
                    "--driver-library-path",
                    "PATH",
                    Keys.DRIVER_LIBRARY_PATH,
                    Scope.EVERYWHERE,
                    false,
                    "Directories of native libraries for the driver."),
            new Flag(
                    "--principal",
                    "NAME",
                    YarnKeys.PRINCIPAL,
                    Scope.EVERYWHERE,
                    false,
                    "The Kerberos principal to log in as."),
            new Flag("--keytab", "FILE", YarnKeys.KEYTAB, Scope.EVERYWHERE, false, "Its keytab."),
            new Flag("--proxy-user", "NAME", YarnKeys.PROXY_USER, Scope.EVERYWHERE, false, "The user to act as."),
            new Flag(
                    "--total-executor-cores",
                    "N",
                    null,
                    Scope.STANDALONE,
                    false,
                    "For a standalone cluster; on YARN, use --num-executors."),
            new Flag(
                    "--supervise",
                    "",
                    null,
                    Scope.STANDALONE,
                    false,
                    "For a standalone cluster; on YARN, set bobbin.yarn.maxAppAttempts."));

    private Flags() {}

    /** Adds the chosen flags, and those that give settings in bulk. */
    public static CommandSpec addTo(CommandSpec spec, Predicate<Flag> chosen, boolean showAll) {
        return addTo(spec, chosen, showAll, Flag::common);
    }

    public static CommandSpec addTo(CommandSpec spec, Predicate<Flag> chosen, boolean showAll, Predicate<Flag> common) {
        ALL.stream()
                .filter(chosen)
                .forEach(flag -> spec.addOption((flag.label().isEmpty()
                                ? Arguments.flag(flag.help(), flag.name())
                                : Arguments.option(flag.label(), String.class, flag.help(), flag.name()))
                        .hidden(!showAll && !common.test(flag))
                        .build()));
        return spec.addOption(Arguments.option(
                                "KEY=VALUE", String[].class, "Any setting. A flag wins over it.", "-c", "--conf")
                        .build())
                .addOption(Arguments.option(
                                "FILE", String.class, "Settings, in place of spark-defaults.conf.", "--properties-file")
                        .hidden(!showAll)
                        .build())
                .addOption(Arguments.option(
                                "FILE",
                                String[].class,
                                "Further settings, which win over those.",
                                "--extra-properties-file")
                        .hidden(!showAll)
                        .build())
                .addOption(Arguments.flag("Read spark-defaults.conf beside --properties-file.", "--load-spark-defaults")
                        .hidden(!showAll)
                        .build());
    }

    public static Configured.Given givenIn(ParseResult parsed) {
        var assignments = new ArrayList<Assignment>();
        for (var text : parsed.matchedOptionValue("--conf", new String[0])) {
            int equals = text.indexOf('=');
            if (equals < 1) {
                throw new BobbinException("--conf takes KEY=VALUE, but was given '" + text + "'.");
            }
            assignments.add(new Assignment(
                    text.substring(0, equals).strip(), text.substring(equals + 1), "--conf", Assignment.Kind.SETTING));
        }
        for (var flag : ALL) {
            if (flag.setting() != null && parsed.hasMatchedOption(flag.name())) {
                assignments.add(new Assignment(
                        flag.setting().key(),
                        parsed.matchedOptionValue(flag.name(), ""),
                        flag.name(),
                        Assignment.Kind.FLAG));
            }
        }
        if (parsed.hasMatchedOption("--detach")) {
            assignments.add(new Assignment(YarnKeys.WAIT.key(), "false", "--detach", Assignment.Kind.FLAG));
        }
        return new Configured.Given(
                Optional.of(parsed.matchedOptionValue("--properties-file", "")).filter(file -> !file.isEmpty()),
                parsed.hasMatchedOption("--load-spark-defaults"),
                List.of(parsed.matchedOptionValue("--extra-properties-file", new String[0])),
                assignments);
    }
}
