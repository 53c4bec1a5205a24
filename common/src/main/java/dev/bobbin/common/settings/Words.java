package dev.bobbin.common.settings;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Splits JVM options at white space. Quotes group, a backslash escapes, and nothing is ever expanded. */
public final class Words {
    private Words() {}

    /** The reverse of {@link #split}. */
    public static String join(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[^\\s\"'\\\\]+") ? word : '"' + word.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                .collect(joining(" "));
    }

    public static List<String> split(String text) {
        var words = new ArrayList<String>();
        StringBuilder word = null;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (word != null) {
                    words.add(word.toString());
                    word = null;
                }
                continue;
            }
            word = word == null ? new StringBuilder() : word;
            if (c == '\\' && quote != '\'' && i + 1 < text.length()) {
                word.append(text.charAt(++i));
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new IllegalArgumentException();
        }
        if (word != null) {
            words.add(word.toString());
        }
        return words;
    }
}
