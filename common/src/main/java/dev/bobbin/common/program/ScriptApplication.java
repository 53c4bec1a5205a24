package dev.bobbin.common.program;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.bobbin.Application;
import dev.bobbin.common.Console;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Setting;
import dev.bobbin.common.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a Python or R script as the driver. Its first argument is the script's name among the program's files. */
public final class ScriptApplication implements Application {
    /** A directory in which a script finds the shipped files. */
    private static final String FILES_VARIABLE = "BOBBIN_FILES";

    public static boolean isScript(String name) {
        return name.endsWith(".py") || name.endsWith(".R") || name.endsWith(".r");
    }

    @Override
    public void start(List<String> arguments, Map<String, String> given) throws IOException, InterruptedException {
        var submission = Submission.current().orElseThrow();
        var files = submission.files();
        var script = requireNonNull(files.get(arguments.getFirst()));
        boolean python = arguments.getFirst().endsWith(".py");
        var interpreter = interpreter(python, submission.settings());
        var builder = new ProcessBuilder(withinShipped(interpreter, files), script.toString()).inheritIO();
        builder.command().addAll(arguments.subList(1, arguments.size()));
        var environment = builder.environment();
        environment.put(FILES_VARIABLE, String.valueOf(script.getParent()));
        if (python) {
            var libraries = submission.program().items().stream()
                    .filter(item -> item.kind() == Item.Kind.PYTHON_LIBRARY)
                    .map(item -> item.name().endsWith(".py") ? script.getParent() : files.get(item.name()))
                    .map(String::valueOf);
            environment.put(
                    "PYTHONPATH",
                    Stream.concat(libraries, Stream.ofNullable(environment.get("PYTHONPATH")))
                            .distinct()
                            .collect(joining(File.pathSeparator)));
            environment.putIfAbsent("PYTHONUNBUFFERED", "1");
        }
        System.exit(run(builder, interpreter, python ? Keys.PYTHON : Keys.RSCRIPT));
    }

    private static int run(ProcessBuilder builder, String interpreter, Setting<String> key)
            throws InterruptedException {
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            Console.say(
                    "Cannot run %s: %s. Set %s to an interpreter on this machine, or in an archive, such as ./env/bin/%s."
                            .formatted(
                                    interpreter,
                                    requireNonNullElse(e.getCause(), e).getMessage(),
                                    key.key(),
                                    key.defaultText()));
            return 1;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }));
        return process.waitFor();
    }

    private static String interpreter(boolean python, Settings settings) {
        if (!python) {
            return settings.get(Keys.RSCRIPT);
        }
        return settings.find(Keys.DRIVER_PYTHON)
                .or(() -> settings.isGiven(Keys.PYTHON) ? settings.find(Keys.PYTHON) : Optional.empty())
                .or(() -> Optional.ofNullable(System.getenv("PYSPARK_DRIVER_PYTHON")))
                .or(() -> Optional.ofNullable(System.getenv("PYSPARK_PYTHON")))
                .orElseGet(() -> settings.get(Keys.PYTHON));
    }

    /** A relative path that starts with the name of a shipped archive means the same in every mode. */
    private static String withinShipped(String command, Map<String, Path> files) {
        var path = Path.of(command).normalize();
        var root = path.isAbsolute() || !command.contains("/")
                ? null
                : files.get(path.getName(0).toString());
        return root == null ? command : root.resolveSibling(path).toString();
    }
}
