package dev.bobbin.cli.configure;

import dev.bobbin.BobbinException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Reads Java's properties format, and remembers the line of each value. */
final class PropertiesFile {
    private static final long LARGEST_BYTES = 16 << 20;

    private PropertiesFile() {}

    static List<Assignment> read(Path file, Assignment.Kind kind) throws IOException {
        var lines = textOf(file).lines().toList();
        var assignments = new ArrayList<Assignment>();
        for (int next = 0; next < lines.size(); ) {
            var origin = file + ":" + (next + 1);
            var entry = new StringBuilder(tidy(lines.get(next++)));
            boolean isComment = entry.toString().matches("[#!].*");
            while (!isComment && next < lines.size() && continues(entry)) {
                entry.append('\n').append(tidy(lines.get(next++)));
            }
            var parsed = new Properties();
            try {
                parsed.load(new StringReader(entry.toString()));
            } catch (IllegalArgumentException e) {
                throw new BobbinException(
                        origin + " has \\u without four hexadecimal digits. Write a backslash as \\\\.", e);
            }
            parsed.forEach((key, value) ->
                    assignments.add(new Assignment((String) key, ((String) value).strip(), origin, kind)));
        }
        return assignments;
    }

    private static String textOf(Path file) throws IOException {
        if (Files.size(file) > LARGEST_BYTES) {
            throw new BobbinException(file + " is over 16 MiB, and so cannot be a properties file.");
        }
        try {
            var text = Files.readString(file);
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text.replace("\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new BobbinException(file + " is not UTF-8 text. Save it in that encoding.", e);
        }
    }

    /** Text that was pasted from a web page has spaces that do not break, and blanks after a backslash are never meant. */
    private static String tidy(String line) {
        return line.replace('\u00A0', ' ').strip();
    }

    private static boolean continues(CharSequence entry) {
        int backslashes = 0;
        while (backslashes < entry.length() && entry.charAt(entry.length() - 1 - backslashes) == '\\') {
            backslashes++;
        }
        return backslashes % 2 == 1;
    }
}
