package dev.bobbin.executor;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the settings say about the JVM of the driver, or of each executor. */
public record JvmSetup(
        Settings settings,
        Setting<List<String>> defaultOptions,
        Setting<List<String>> extraOptions,
        Setting<String> libraryPath) {
    private static final String LIBRARY_VARIABLE =
            System.getProperty("os.name").startsWith("Mac") ? "DYLD_LIBRARY_PATH" : "LD_LIBRARY_PATH";

    public static JvmSetup ofDriver(Settings settings) {
        return new JvmSetup(
                settings, Keys.DRIVER_DEFAULT_JAVA_OPTIONS, Keys.DRIVER_JAVA_OPTIONS, Keys.DRIVER_LIBRARY_PATH);
    }

    public static JvmSetup ofExecutor(Settings settings) {
        return new JvmSetup(
                settings, Keys.EXECUTOR_DEFAULT_JAVA_OPTIONS, Keys.EXECUTOR_JAVA_OPTIONS, Keys.EXECUTOR_LIBRARY_PATH);
    }

    public boolean isPlain() {
        return usersOptions().isEmpty() && environment(Map.of()).isEmpty();
    }

    /** The heap's size, followed by {@link #options()}. */
    public List<String> options(JvmMemory memory) {
        return Stream.concat(Stream.of("-Xmx" + memory.heapMiB() + "m"), options().stream())
                .toList();
    }

    /** The user's options, with the collector that is best for throughput unless they choose one. */
    public List<String> options() {
        var options = usersOptions();
        for (var option : options) {
            if (option.startsWith("-Xmx")) {
                throw new BobbinException(
                        "%s has %s, but containers are sized by --executor-memory and --driver-memory. Use those."
                                .formatted(
                                        (settings.get(extraOptions).contains(option) ? extraOptions : defaultOptions)
                                                .key(),
                                        option));
            }
        }
        return withCollector(options, "Parallel");
    }

    /** Adds a collector, unless the options choose one. */
    public static List<String> withCollector(List<String> options, String collector) {
        return options.stream()
                        .anyMatch(option -> option.matches("-XX:\\+Use(G1|Z|Serial|Parallel|Shenandoah|Epsilon)GC"))
                ? options
                : Stream.concat(Stream.of("-XX:+Use" + collector + "GC"), options.stream())
                        .toList();
    }

    /** The given variables, with the library path in front of theirs. */
    public Map<String, String> environment(Map<String, String> given) {
        var environment = new TreeMap<>(given);
        settings.find(libraryPath)
                .filter(path -> !path.isEmpty())
                .ifPresent(path -> environment.merge(
                        LIBRARY_VARIABLE, path, (others, first) -> first + File.pathSeparator + others));
        return environment;
    }

    private List<String> usersOptions() {
        return Stream.concat(settings.get(defaultOptions).stream(), settings.get(extraOptions).stream())
                .toList();
    }
}
