package dev.bobbin.cli.shell;

import java.io.File;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the line editor where Java is unfinished, and how it may go on. */
record JavaLine(Supplier<Script> script) implements Parser, Completer {
    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE
                && !line.isBlank()
                && !script.get().isComplete(line)) {
            throw new EOFError(-1, cursor, "unfinished");
        }
        int start = cursor;
        boolean isCommand = Script.isCommand(line) || line.equals("/");
        while (start > 0
                && (isCommand
                        ? line.charAt(start - 1) != ' '
                        : Character.isJavaIdentifierPart(line.charAt(start - 1)))) {
            start--;
        }
        return new Word(line, cursor, line.substring(start, cursor));
    }

    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        Stream<String> words;
        if (line.line().matches("/\\w*")) {
            words = Commands.NAMES.stream();
        } else if (Script.isCommand(line.line())) {
            var directory = line.word().substring(0, line.word().lastIndexOf('/') + 1);
            words = Stream.ofNullable(new File(directory + ".").listFiles())
                    .flatMap(Stream::of)
                    .map(file -> directory + file.getName() + (file.isDirectory() ? "/" : ""));
        } else {
            words = script
                    .get()
                    .evaluator()
                    .shell
                    .sourceCodeAnalysis()
                    .completionSuggestions(line.line(), line.cursor(), new int[1])
                    .stream()
                    .map(suggestion -> suggestion.continuation());
        }
        words.distinct()
                .filter(word -> word.startsWith(line.word()))
                .forEach(word -> candidates.add(new Candidate(word, word, null, null, null, null, false)));
    }

    /** The part of a name that is before the cursor. */
    private record Word(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}
