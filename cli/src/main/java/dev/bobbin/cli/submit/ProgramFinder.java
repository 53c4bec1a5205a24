package dev.bobbin.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.ScriptApplication;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.driver.shipping.Gatherer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Finds the program and all that goes with it, and checks what can be checked on this machine. */
record ProgramFinder(SubmitArguments arguments, Settings settings, Master master, Scratch scratch) {
    private static final Pattern USES_SPARK = Pattern.compile(
            "(?m)^[ \\t]*(from\\s+pyspark\\b|import\\s+([\\w. ]+,\\s*)*pyspark\\b)|^[^#\\n]*(\\b(library|require)\\(\\s*[\"']?(SparkR|sparklyr)\\b|\\bSparkR::)");

    /** A {@code dry} run fetches nothing, and so checks only the files of this machine. */
    Program find(boolean dry) throws IOException {
        var reach = dry
                ? Gatherer.Reach.NOTHING
                : master.isClusterMode() ? Gatherer.Reach.FOR_NODES : Gatherer.Reach.EVERYTHING;
        var gatherer = new Gatherer(settings, scratch, reach);
        boolean onYarn = master instanceof Master.Yarn;
        if (arguments.builtIn().isPresent()) {
            var builtIn = arguments.builtIn().get();
            return new Program(
                    builtIn.main().getName(),
                    gatherer.gatherAll(builtIn.files(), settings, onYarn),
                    builtIn.arguments());
        }
        var resource = arguments.resource();
        if (resource.equals(SubmitArguments.NO_RESOURCE)) {
            var mainClass = arguments
                    .value("--class")
                    .orElseThrow(() -> new BobbinException("With no program to name one, give --class."));
            return checked(new Program(
                    mainClass, gatherer.gatherAll(List.of(), settings, onYarn), arguments.programArguments()));
        }
        boolean isSource = resource.endsWith(".java");
        boolean mustBeRead = !dry && (isSource || arguments.isScript() || !arguments.has("--class"));
        var kind = arguments.isScript() ? Item.Kind.FILE : Item.Kind.JAR;
        var found = (mustBeRead ? new Gatherer(settings, scratch, Gatherer.Reach.EVERYTHING) : gatherer)
                .gather(List.of(new Gatherer.Wish(kind, resource, "The command line")));
        if (found.size() > 1) {
            throw new BobbinException("%d files match %s, but a program is one. Give the others to --jars."
                    .formatted(found.size(), resource));
        }
        var own = found.getFirst();
        if (arguments.isScript()) {
            var items = gatherer.gatherAll(
                    found, settings.without(List.of(Keys.JARS, Keys.PACKAGES, YarnKeys.JARS)), onYarn);
            requireNoSpark(items, own);
            return new Program(
                    ScriptApplication.class.getName(),
                    items,
                    Stream.concat(Stream.of(own.name()), arguments.programArguments().stream())
                            .toList());
        }
        var items = new ArrayList<>(isSource && dry ? found : List.<Item>of());
        items.addAll((isSource && !dry ? new Gatherer(settings, scratch, Gatherer.Reach.EVERYTHING) : gatherer)
                .gatherAll(isSource ? List.of() : found, settings, onYarn));
        if (isSource && !dry) {
            own = Item.of(Item.Kind.JAR, SourceProgram.compile(Path.of(own.path()), jarsHere(items)));
            items.addFirst(own);
        }
        var declared = isHere(own) && !own.name().endsWith(".java")
                ? mainClassIn(Path.of(own.path()))
                : Optional.of("the main class of " + own.name()).filter(_ -> dry);
        var mainClass = arguments
                .value("--class")
                .or(() -> declared)
                .orElseThrow(() -> new BobbinException(
                        "The manifest of " + resource + " names no Main-Class. Name one with --class."));
        var program = new Program(mainClass, items, arguments.programArguments());
        return isSource && dry ? program : checked(program);
    }

    private Program checked(Program program) throws IOException {
        var jars = jarsHere(program.items());
        for (var jar : jars) {
            var _ = mainClassIn(jar);
        }
        // In client mode it is about to be loaded anyway. A jar that only the nodes have may hold the class.
        boolean complete = jars.size() == program.jars().size()
                && Stream.of(Keys.DRIVER_CLASS_PATH, Keys.DRIVER_DEFAULT_CLASS_PATH)
                        .allMatch(key -> settings.get(key).isEmpty());
        if (complete && (master.isClusterMode() || arguments.has("--dry-run"))) {
            try (var loader = new UserClassLoader(jars)) {
                program.load(loader);
            }
        }
        return program;
    }

    private static void requireNoSpark(List<Item> items, Item script) throws IOException {
        for (var item : items) {
            boolean isCode = item.equals(script)
                    || (item.kind() == Item.Kind.PYTHON_LIBRARY && item.name().endsWith(".py"));
            if (isCode
                    && isHere(item)
                    && USES_SPARK
                            .matcher(Files.readString(Path.of(item.path()), ISO_8859_1)
                                    .replaceFirst("^\u00EF\u00BB\u00BF", ""))
                            .find()) {
                throw new BobbinException(
                        "%s uses %s, which needs Spark. Bobbin runs a script as the driver alone, with no executors. Run this one with Spark."
                                .formatted(item.name(), item.name().endsWith(".py") ? "PySpark" : "SparkR"));
            }
        }
    }

    private static List<Path> jarsHere(List<Item> items) {
        return items.stream()
                .filter(item -> item.kind() == Item.Kind.JAR && isHere(item))
                .map(item -> Path.of(item.path()))
                .toList();
    }

    private static boolean isHere(Item item) {
        return !item.path().isEmpty() && Files.isRegularFile(Path.of(item.path()));
    }

    /** Also the check that the file is a jar. */
    private static Optional<String> mainClassIn(Path jar) throws IOException {
        try (var file = new JarFile(jar.toFile(), false)) {
            return Optional.ofNullable(file.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS))
                    .map(String::strip);
        } catch (ZipException e) {
            throw new BobbinException(
                    "%s is not a jar (%s). Bobbin runs jars, and .java, .py and .R files."
                            .formatted(jar, e.getMessage()),
                    e);
        }
    }
}
