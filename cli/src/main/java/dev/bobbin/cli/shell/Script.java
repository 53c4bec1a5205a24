package dev.bobbin.cli.shell;

import dev.bobbin.Bobbin;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import jdk.jshell.SourceCodeAnalysis;

/** Cuts lines into snippets and commands, and runs them up to the first that fails. */
final class Script {
    private final Evaluator evaluator;
    private final Commands commands;
    private final SourceCodeAnalysis analysis;

    Script(Evaluator evaluator, CompletableFuture<Bobbin> bobbin) {
        this.evaluator = evaluator;
        this.commands = new Commands(evaluator, bobbin, this);
        this.analysis = evaluator.shell.sourceCodeAnalysis();
    }

    static boolean isCommand(String line) {
        return line.strip().matches("(?s)/[^/*].*");
    }

    Evaluator evaluator() {
        return evaluator;
    }

    /** Whether the text ends where a snippet may end. */
    boolean isComplete(String text) {
        for (var rest = text; !rest.isBlank() && !isCommand(rest); ) {
            var next = analysis.analyzeCompletion(rest);
            if (isUnfinished(next)) {
                return false;
            }
            rest = next.completeness() == SourceCodeAnalysis.Completeness.EMPTY ? "" : next.remaining();
        }
        return true;
    }

    /** Returns whether all went well. */
    boolean run(BufferedReader lines) throws IOException {
        var pending = new StringBuilder();
        for (var line = lines.readLine(); line != null; line = lines.readLine()) {
            pending.append(line.replaceFirst("^\uFEFF", "")).append('\n');
            if (!continuesAChain(lines) && isComplete(pending.toString())) {
                if (!runAll(pending.toString())) {
                    return false;
                }
                pending.setLength(0);
            }
        }
        if (!pending.isEmpty()) {
            System.err.println("|  Error: the input ends in the middle of: "
                    + pending.toString().strip().lines().findFirst().orElse(""));
        }
        return pending.isEmpty();
    }

    private boolean runAll(String text) throws IOException {
        for (var rest = text; !rest.isBlank(); ) {
            if (isCommand(rest)) {
                return commands.run(rest.strip());
            }
            var next = analysis.analyzeCompletion(rest);
            if (next.completeness() == SourceCodeAnalysis.Completeness.EMPTY) {
                break;
            }
            if (!evaluator.evaluate(next.source())) {
                return false;
            }
            rest = next.remaining();
        }
        return true;
    }

    private static boolean isUnfinished(SourceCodeAnalysis.CompletionInfo next) {
        return next.completeness() == SourceCodeAnalysis.Completeness.DEFINITELY_INCOMPLETE
                || next.completeness() == SourceCodeAnalysis.Completeness.CONSIDERED_INCOMPLETE;
    }

    /** Whether the next line has already arrived, and starts with a dot or with a word that cannot start a snippet. */
    private static boolean continuesAChain(BufferedReader lines) throws IOException {
        var start = new StringBuilder();
        lines.mark(256);
        for (int next; start.length() < 200 && lines.ready() && (next = lines.read()) >= 0; ) {
            start.append((char) next);
        }
        lines.reset();
        return start.toString()
                .matches("(?s)(\\s*//[^\\n]*\\n)*\\s*(\\.\\p{javaJavaIdentifierStart}|(else|catch|finally)\\b).*");
    }
}
