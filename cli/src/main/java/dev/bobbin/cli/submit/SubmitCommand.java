package dev.bobbin.cli.submit;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.common.program.LocalFiles;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.yarn.client.YarnClientMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipException;

/** Checks all that can be checked on this machine, and then starts the plan's child. */
public final class SubmitCommand {
    /** A child that is ready to start. */
    public static final class Launch {
        private final Submission submission;
        private final boolean isUsersProgram;

        private Launch(SubmitPlan plan) {
            submission = new Submission(plan.child(), plan.settings());
            isUsersProgram = plan.runsProgramHere();
        }

        /**
         * Bobbin's own failures go to {@code onFailure}. What the user's program throws escapes.
         *
         * @param afterwards runs as the JVM exits, once the application has ended
         */
        public void run(Consumer<BobbinException> onFailure, Runnable afterwards) throws Exception {
            var thrown = new AtomicReference<Outcome>(Outcome.SUCCESS);
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(
                            () -> {
                                submission.ended(ExitWatch.outcome().orElseGet(() -> requireNonNull(thrown.get())));
                                afterwards.run();
                            },
                            "bobbin-program-end"));
            try {
                submission.run(exception -> thrown.set(Outcome.ofException(exception)));
            } catch (BobbinException e) {
                if (isUsersProgram) {
                    throw e;
                }
                onFailure.accept(e);
            }
        }
    }

    private SubmitCommand() {}

    /** Returns nothing if help was asked for. */
    public static Optional<Launch> prepare(List<String> commandLine) throws IOException {
        var parsed = SubmitArguments.parse(commandLine);
        if (parsed.isEmpty()) {
            return Optional.empty();
        }
        var settings = parsed.get().settings();
        var master = Master.of(settings);
        var driverJvm = new DriverJvm(settings, master);
        if (driverJvm.differsFromThisOne()) {
            driverJvm.replaceThisOne(commandLine);
        }
        if (master instanceof Master.Yarn) {
            YarnClientMode.preload(settings);
        }
        var program = programOf(parsed.get());
        var plan = SubmitPlan.of(program, settings);
        if (!plan.runsProgramHere()) {
            try (var loader = new UserClassLoader(program.jarPaths())) {
                program.load(loader);
            }
        }
        return Optional.of(new Launch(plan));
    }

    private static Program programOf(SubmitArguments arguments) throws IOException {
        var resource = LocalFiles.require(arguments.resource(), "The command line");
        var jars = new ArrayList<Path>();
        for (var location : arguments.settings().get(Keys.JARS)) {
            jars.add(LocalFiles.require(location, "--jars"));
            mainClassIn(jars.getLast());
        }
        var jar = resource.toString().endsWith(".java") ? SourceProgram.compile(resource, jars) : resource;
        jars.addFirst(jar);
        var declared = mainClassIn(jar);
        var mainClass = arguments
                .mainClass()
                .or(() -> declared)
                .orElseThrow(() -> new BobbinException(
                        "The manifest of " + resource + " names no Main-Class. Name one with --class."));
        return new Program(
                mainClass, jars.stream().map(Path::toString).distinct().toList(), arguments.programArguments());
    }

    /** Also the check that the file is a jar. */
    private static Optional<String> mainClassIn(Path jar) throws IOException {
        try (var file = new JarFile(jar.toFile(), false)) {
            return Optional.ofNullable(file.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS))
                    .map(String::strip);
        } catch (ZipException e) {
            throw new BobbinException(
                    "%s is not a jar (%s). Bobbin runs jars and .java files.".formatted(jar, e.getMessage()), e);
        }
    }
}
