package dev.bobbin.cli.configure;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Protections;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The effective settings, and where each came from.
 *
 * @param sources by the key under which each is stored
 * @param leftOut what was taken out of the site's defaults
 */
public record Configured(Settings settings, SortedMap<String, Assignment> sources, Set<String> leftOut) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env:|system:|(?=spark\\.|bobbin\\.))([^}]+)}");
    private static final int DEEPEST_REFERENCE = 8;

    private static final Map<String, Setting<?>> VARIABLES = Map.of(
            "MASTER", Keys.MASTER,
            "DEPLOY_MODE", Keys.DEPLOY_MODE,
            "SPARK_YARN_APP_NAME", Keys.APP_NAME,
            "SPARK_DRIVER_MEMORY", Keys.DRIVER_MEMORY,
            "SPARK_EXECUTOR_MEMORY", Keys.EXECUTOR_MEMORY,
            "SPARK_EXECUTOR_CORES", Keys.EXECUTOR_CORES);

    /** What the command line says: its files, and then its own assignments, with the later ones winning. */
    public record Given(
            Optional<String> propertiesFile,
            boolean withSparkDefaults,
            List<String> extraFiles,
            List<Assignment> assignments) {
        public static final Given NOTHING = new Given(Optional.empty(), false, List.of(), List.of());
    }

    public static Configured of(Given given, Map<String, String> environment) throws IOException {
        var sources = new TreeMap<String, Assignment>();
        for (var assignment : inOrder(given, environment)) {
            sources.put(Settings.canonical(assignment.key()), assignment);
        }
        var site = new SiteDefaults();
        var values = new HashMap<String, String>();
        sources.forEach((key, source) -> {
            var assignment = Settings.definitionOf(key).isPresent()
                    ? source.withValue(expand(source.value(), sources, environment, 0))
                    : source;
            requireValid(assignment);
            values.put(key, (assignment.kind() == Assignment.Kind.SITE ? site.adapt(assignment) : assignment).value());
        });
        return new Configured(Settings.of(values), sources, site.leftOut());
    }

    /** One line for each setting, with secrets hidden. */
    public List<String> describe(Settings effective) {
        return effective.asMap().entrySet().stream()
                .map(setting -> "%s=%s  (%s)"
                        .formatted(
                                setting.getKey(),
                                Protections.redacted(setting.getKey(), setting.getValue(), effective),
                                Optional.ofNullable(sources.get(setting.getKey()))
                                        .map(Assignment::origin)
                                        .orElse("implied")))
                .toList();
    }

    public boolean isFromSite(Setting<?> setting) {
        var source = sources.get(setting.key());
        return source != null && source.kind() == Assignment.Kind.SITE;
    }

    /** The keys that were given and are none of Bobbin's. The program can still read them. */
    public List<String> foreignKeys() {
        return sources.keySet().stream()
                .filter(key -> !Settings.isKnown(key) && !Protections.honours(key))
                .toList();
    }

    private static List<Assignment> inOrder(Given given, Map<String, String> environment) throws IOException {
        Function<String, Optional<String>> variable =
                name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
        var all = new ArrayList<Assignment>();
        VARIABLES.forEach((name, setting) -> variable.apply(name)
                .ifPresent(
                        value -> all.add(new Assignment(setting.key(), value, "$" + name, Assignment.Kind.SETTING))));

        var sparks = variable.apply("SPARK_CONF_DIR")
                .map(Path::of)
                .or(() -> variable.apply("SPARK_HOME").map(home -> Path.of(home, "conf")));
        var own = variable.apply("BOBBIN_CONF_DIR")
                .map(Path::of)
                .or(() -> Installation.find()
                        .map(installation -> installation.home().resolve("conf")));
        if (given.propertiesFile().isEmpty() || given.withSparkDefaults()) {
            readIfThere(sparks, "spark-defaults.conf", Assignment.Kind.SITE, all);
        }
        readIfThere(sparks, "bobbin-defaults.conf", Assignment.Kind.SETTING, all);
        readIfThere(own, "bobbin-defaults.conf", Assignment.Kind.SETTING, all);

        for (var file : given.propertiesFile().stream().toList()) {
            all.addAll(PropertiesFile.read(LocalFiles.require(file, "--properties-file"), Assignment.Kind.SETTING));
        }
        for (var file : given.extraFiles()) {
            all.addAll(
                    PropertiesFile.read(LocalFiles.require(file, "--extra-properties-file"), Assignment.Kind.SETTING));
        }
        all.addAll(given.assignments());
        return all;
    }

    private static void readIfThere(Optional<Path> directory, String name, Assignment.Kind kind, List<Assignment> into)
            throws IOException {
        var file = directory.map(found -> found.resolve(name)).filter(Files::exists);
        if (file.isPresent()) {
            into.addAll(PropertiesFile.read(LocalFiles.require(file.get().toString(), "The environment"), kind));
        }
    }

    /** A reference to nothing stays as it is. */
    private static String expand(
            String value, Map<String, Assignment> sources, Map<String, String> environment, int depth) {
        return depth > DEEPEST_REFERENCE
                ? value
                : REFERENCE
                        .matcher(value)
                        .replaceAll(reference -> Matcher.quoteReplacement((switch (reference.group(1)) {
                                    case "env:" -> Optional.ofNullable(environment.get(reference.group(2)));
                                    case "system:" -> Optional.ofNullable(System.getProperty(reference.group(2)));
                                    default ->
                                        Optional.ofNullable(sources.get(Settings.canonical(reference.group(2))))
                                                .map(other -> expand(other.value(), sources, environment, depth + 1));
                                })
                                .orElse(reference.group())));
    }

    private static void requireValid(Assignment assignment) {
        try {
            var _ = Settings.of(Map.of(assignment.key(), assignment.value()));
        } catch (BobbinException e) {
            var message = String.valueOf(e.getMessage());
            var key = Settings.canonical(assignment.key());
            throw new BobbinException(
                    assignment.kind() == Assignment.Kind.FLAG
                            ? message.replace(key, assignment.origin())
                            : message.replace(key, assignment.key()) + " (" + assignment.origin() + ")",
                    e);
        }
    }
}
