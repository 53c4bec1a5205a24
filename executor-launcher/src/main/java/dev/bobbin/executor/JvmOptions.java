package dev.bobbin.executor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tries a user's JVM options on this Java before any container has to. */
public final class JvmOptions {
    /** They act on the machine that they run on, or take their time. */
    private static final Pattern NOT_TRIED = Pattern.compile(
            "-(javaagent|agent|Xrun|Xlog|Xms|Xmn|Dcom\\.sun\\.management|Djava\\.system\\.class|XX:(\\+AlwaysPreTouch|\\+UseLargePages|StartFlightRecording|LogFile|\\+LogVMOutput|AOT|SharedArchive|ArchiveClasses|Flags|VMOptionsFile)).*|@.*");

    /** Any other property is harmless, and not worth starting a JVM for. */
    private static final Pattern FATAL_PROPERTY =
            Pattern.compile("-Djava\\.(security\\.manager|ext\\.dirs|endorsed\\.dirs).*");

    private JvmOptions() {}

    /** Throws, with the JVM's own words, if it would not start with the options. */
    public static void require(Settings settings, Setting<List<String>> setting) {
        var options = settings.get(setting);
        complaintAbout(options).ifPresent(complaint -> {
            var culprits = refusedAmong(options);
            throw new BobbinException("Java %d does not start with %s: %s Correct %s."
                    .formatted(
                            Runtime.version().feature(),
                            String.join(" ", culprits.isEmpty() ? options : culprits),
                            complaint,
                            setting.key()));
        });
    }

    /** Returns the options that Java refuses, each on its own. */
    public static List<String> refusedAmong(List<String> options) {
        if (complaintAbout(options).isEmpty()) {
            return List.of();
        }
        var switches = options.stream()
                .filter(option ->
                        option.matches("-XX:\\+(Unlock(Diagnostic|Experimental)|IgnoreUnrecognized)VMOptions"))
                .toList();
        return joined(options).stream()
                .filter(option -> complaintAbout(Stream.concat(switches.stream(), option.stream())
                                .toList())
                        .isPresent())
                .flatMap(List::stream)
                .toList();
    }

    /** Keeps an option such as {@code --add-opens} with the word that follows it. */
    private static List<List<String>> joined(List<String> words) {
        var options = new ArrayList<List<String>>();
        for (var word : words) {
            if (options.isEmpty()
                    || word.startsWith("-")
                    || !options.getLast().getLast().matches("--[^=]+")) {
                options.add(new ArrayList<>());
            }
            options.getLast().add(word);
        }
        return options;
    }

    private static Optional<String> complaintAbout(List<String> options) {
        var tried = options.stream()
                .filter(option -> !NOT_TRIED.matcher(option).matches()
                        && (!option.startsWith("-D")
                                || FATAL_PROPERTY.matcher(option).matches()))
                .toList();
        var stray = joined(tried).stream()
                .map(List::getFirst)
                .filter(word -> !word.startsWith("-"))
                .findFirst();
        if (tried.isEmpty() || stray.isPresent()) {
            return stray.map(word -> "'" + word + "' is not an option. Quote a value that has spaces.");
        }
        var builder = new ProcessBuilder(Installation.javaExecutable()).redirectErrorStream(true);
        builder.command().addAll(tried);
        builder.command().add("-version");
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        try {
            var process = builder.start();
            var said = new String(process.getInputStream().readAllBytes(), UTF_8);
            return process.onExit().join().exitValue() == 0
                    ? Optional.empty()
                    : Optional.of(said.lines()
                            .filter(line -> !line.isBlank()
                                    && !line.matches("Error(: Could not create|: A fatal| occurred during).*|\\s.*"))
                            .limit(2)
                            .map(line -> line.replaceFirst("[.?]?$", "."))
                            .collect(joining(" ")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
