package dev.bobbin.cli.shell;

import dev.bobbin.Accumulator;
import dev.bobbin.Pair;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows a value in a few lines at most, without ever building all of a large one. */
final class Values {
    private static final int LONGEST = 800;

    private final StringBuilder text = new StringBuilder();

    private Values() {}

    static String show(@Nullable Object value) {
        var values = new Values();
        values.add(value, true);
        return values.text.toString();
    }

    /** Without the classes that JShell puts round the session's own. */
    static String tidy(String text) {
        return text.replaceAll("(?<=lambda) in REPL[\\w.$]+", "").replaceAll("REPL\\.\\$JShell\\$\\d+[A-Z]*[$.]?", "");
    }

    private void add(@Nullable Object value, boolean outermost) {
        switch (value) {
            case String string
            when outermost ->
                addCut(
                        '"'
                                + cut(string)
                                        .replace("\\", "\\\\")
                                        .replace("\"", "\\\"")
                                        .replace("\n", "\\n")
                                        .replace("\r", "\\r")
                                + '"',
                        string.length());
            case Collection<?> collection -> addAll("[", collection.iterator(), collection.size(), "]");
            case Map<?, ?> map -> addAll("{", map.entrySet().iterator(), map.size(), "}");
            case Map.Entry<?, ?> entry -> addBoth("", entry.getKey(), "=", entry.getValue(), "");
            case Accumulator<?, ?> accumulator -> add(accumulator.value(), false);
            case Pair<?, ?> pair -> addBoth("(", pair.key(), ",", pair.value(), ")");
            case Object array
            when array.getClass().isArray() ->
                addAll(
                        "[",
                        IntStream.range(0, Array.getLength(array))
                                .mapToObj(index -> Array.get(array, index))
                                .iterator(),
                        Array.getLength(array),
                        "]");
            case Object lambda when lambda.getClass().isHidden() -> text.append("a lambda");
            case null, default -> {
                var whole = String.valueOf(value);
                addCut(tidy(cut(whole)), whole.length());
            }
        }
    }

    private void addBoth(String before, @Nullable Object first, String between, @Nullable Object second, String after) {
        text.append(before);
        add(first, false);
        text.append(between);
        add(second, false);
        text.append(after);
    }

    private void addAll(String before, Iterator<?> elements, int size, String after) {
        text.append(before);
        int shown = 0;
        for (; elements.hasNext() && text.length() < LONGEST; shown++) {
            text.append(shown == 0 ? "" : ", ");
            add(elements.next(), false);
        }
        text.append(
                        shown < size
                                ? String.format(Locale.ROOT, "%s... %,d more", shown == 0 ? "" : ", ", size - shown)
                                : "")
                .append(after);
    }

    private void addCut(String start, int length) {
        text.append(start)
                .append(
                        length > LONGEST
                                ? String.format(Locale.ROOT, "... %,d more characters", length - LONGEST)
                                : "");
    }

    private static String cut(String whole) {
        return whole.substring(0, Math.min(whole.length(), LONGEST));
    }
}
