package dev.bobbin.cli.shell;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.JobCancelledException;
import dev.bobbin.common.Installation;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.engine.closure.SessionAccess;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.TypeDeclSnippet;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** Evaluates one snippet at a time, and says what came of it. Results go to stdout, and errors to stderr. */
public final class Evaluator {
    private static final Set<String> INTERRUPTIONS = Set.of(
            JobCancelledException.class.getName(),
            InterruptedException.class.getName(),
            CancellationException.class.getName());
    private static final int FRAMES = 8;

    final JShell shell;
    final SessionControl control;

    private final Slots slots = new Slots();
    private final boolean confirmsDeclarations;
    /** Opening them slows every snippet, so they wait for the first that names Hadoop. */
    private final List<Path> libraries;

    private final List<Path> classPath = new ArrayList<>();
    private @Nullable StandardJavaFileManager files;

    public Evaluator(UserClassLoader loader, CompletableFuture<Bobbin> bobbin, boolean confirmsDeclarations)
            throws IOException {
        this.confirmsDeclarations = confirmsDeclarations;
        control = new SessionControl(loader, slots);
        SessionAccess.open(slots);
        var installation = Installation.require("The shell");
        libraries = new ArrayList<>(installation.jars());
        shell = JShell.builder()
                .executionEngine(control, Map.of())
                .compilerOptions("-proc:none")
                .fileManager(standard -> {
                    files = standard;
                    return standard;
                })
                .build();
        addToClassPath(Stream.concat(
                        Stream.of(loader.getURLs()).map(url -> Path.of(URI.create(url.toString()))),
                        Stream.of(installation.apiJar()))
                .toList());
        List.of("import module java.base;", "import dev.bobbin.*;", "Bobbin bobbin;")
                .forEach(shell::eval);
        slots.set(slots.numberOf("bobbin", Bobbin.class.descriptorString()), new Slots.Awaited(bobbin));
    }

    void addToClassPath(List<Path> jars) {
        classPath.addAll(jars);
        // This makes JShell forget what it has read. Its own class path would include all of this JVM's.
        shell.addToClasspath(jars.stream().map(Path::toString).collect(joining(File.pathSeparator)));
        try {
            requireNonNull(files).setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns whether it went well. */
    public boolean evaluate(String source) {
        if (source.contains("hadoop") && !libraries.isEmpty()) {
            addToClassPath(libraries);
            libraries.clear();
        }
        var events = shell.eval(source);
        boolean well = true;
        for (var event : events) {
            if (event.causeSnippet() == null) {
                well &= report(event);
            } else if (event.snippet() instanceof VarSnippet variable
                    && event.previousStatus().isDefined()
                    && !event.status().isDefined()
                    && event.status() != Snippet.Status.OVERWRITTEN) {
                System.err.println("|  " + variable.name() + " is gone, since its declaration no longer compiles.");
            }
        }
        resetVariablesOfReplacedTypes(events);
        return well;
    }

    private boolean report(SnippetEvent event) {
        if (event.status() == Snippet.Status.REJECTED) {
            shell.diagnostics(event.snippet())
                    .filter(Diag::isError)
                    .forEach(error ->
                            System.err.println(describe(error, event.snippet().source())));
            return false;
        }
        if (event.exception() != null) {
            System.err.println(Values.tidy(describe(event.exception())));
            if (!confirmsDeclarations) {
                System.err.println("|  It came from: "
                        + event.snippet().source().strip().lines().findFirst().orElse(""));
            }
            return false;
        }
        var missing = event.snippet() instanceof DeclarationSnippet declared
                ? shell.unresolvedDependencies(declared).collect(joining(", "))
                : "";
        if (event.snippet() instanceof VarSnippet variable && !missing.isEmpty()) {
            System.err.println("|  Error: " + variable.name() + " was not set, since there is no " + missing);
            return false;
        }
        switch (event.snippet()) {
            case VarSnippet variable
            when variable.subKind() == Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND ->
                System.out.println(variable.name() + " ==> " + event.value());
            case ExpressionSnippet variable
            when variable.subKind() == Snippet.SubKind.VAR_VALUE_SUBKIND ->
                System.out.println(variable.name() + " ==> " + event.value());
            case DeclarationSnippet declared
            when !missing.isEmpty() -> confirm("|  " + declared.name() + " cannot be used until there is: " + missing);
            case VarSnippet variable -> confirm(variable.name() + " ==> " + event.value());
            case ExpressionSnippet assigned -> confirm(assigned.name() + " ==> " + event.value());
            case MethodSnippet method -> confirm("|  defined " + method.name() + "(" + method.parameterTypes() + ")");
            case TypeDeclSnippet type -> confirm("|  defined " + type.name());
            default -> {}
        }
        return true;
    }

    private void confirm(String text) {
        if (confirmsDeclarations) {
            System.out.println(text);
        }
    }

    /** Their values hold objects of a class that now has no name. */
    private void resetVariablesOfReplacedTypes(List<SnippetEvent> events) {
        for (var event : events) {
            if (event.snippet() instanceof TypeDeclSnippet type
                    && event.isSignatureChange()
                    && event.status().isDefined()
                    && wasDefinedBefore(type, events)) {
                var reset = shell.variables()
                        .filter(variable -> shell.status(variable).isDefined())
                        .filter(variable ->
                                List.of(variable.typeName().split("[^.\\p{javaJavaIdentifierPart}]", -1)).stream()
                                        .anyMatch(word -> (word + ".").startsWith(type.name() + ".")))
                        .map(VarSnippet::name)
                        .toList();
                reset.forEach(slots::clear);
                if (!reset.isEmpty()) {
                    System.err.println(
                            "|  " + type.name() + " has changed, so these are now null: " + String.join(", ", reset));
                }
            }
        }
    }

    private static boolean wasDefinedBefore(TypeDeclSnippet type, List<SnippetEvent> events) {
        return events.stream()
                .anyMatch(event -> event.snippet() instanceof TypeDeclSnippet other
                        && other.name().equals(type.name())
                        && event.previousStatus().isDefined());
    }

    /** JShell has taken the classes out of the frames of snippets. */
    private static String placeOf(StackTraceElement frame) {
        return frame.getMethodName().startsWith("lambda$")
                        && frame.getClassName().isEmpty()
                ? "a lambda"
                : frame.toString().replaceAll("^\\.|\\((#.*|" + Rewriter.SOURCE_FILE + "\\))", "");
    }

    private static String describe(Diag error, String source) {
        int position = Math.clamp(error.getStartPosition(), 0, source.length());
        int lineStart = source.lastIndexOf('\n', position - 1) + 1;
        var line = source.substring(lineStart).lines().findFirst().orElse("");
        var message = error.getMessage(Locale.ROOT)
                .lines()
                .filter(part -> !part.strip().matches("location: class\\s*"))
                .collect(joining("\n|  "));
        return "|  Error: " + Values.tidy(message) + "\n|  " + line + "\n|  " + " ".repeat(position - lineStart) + "^";
    }

    private String describe(Throwable thrown) {
        if (thrown instanceof UnresolvedReferenceException unresolved) {
            return "|  " + unresolved.getSnippet().name() + " cannot be used until there is: "
                    + shell.unresolvedDependencies(unresolved.getSnippet()).collect(joining(", "));
        }
        var type = thrown instanceof EvalException original
                ? original.getExceptionClassName()
                : thrown.getClass().getName();
        if (INTERRUPTIONS.contains(type)) {
            return thrown.getCause() != null
                    ? describe(thrown.getCause())
                    : "|  " + requireNonNullElse(thrown.getMessage(), "Interrupted");
        }
        boolean ours = type.equals(BobbinException.class.getName());
        var text = new StringBuilder(ours ? "" : type + (thrown.getMessage() == null ? "" : ": "))
                // The JVM cannot name what a slot gave.
                .append(requireNonNullElse(thrown.getMessage(), "").replaceFirst(" because \"$", " on null"));
        Stream.of(ours ? new StackTraceElement[0] : thrown.getStackTrace())
                .takeWhile(frame -> !frame.getMethodName().matches("(do_it\\$.*)?")
                        && !frame.getClassName().startsWith("dev.bobbin.engine."))
                .limit(FRAMES)
                .forEach(frame -> text.append("\n    at ").append(placeOf(frame)));
        var cause = thrown.getCause() == null
                ? ""
                : "\n" + describe(thrown.getCause()).replaceFirst("^\\|  ", "|  Caused by ");
        return "|  " + text.toString().replace("\n", "\n|  ") + cause;
    }
}
