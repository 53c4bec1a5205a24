package dev.bobbin.common.settings;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    public static String nearest(String typed, Collection<String> real) {
        return Collections.min(
                real,
                Comparator.comparingInt(
                        word -> distance(typed.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT))));
    }

    /** How many letters must be added, dropped or changed. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int changed = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(changed, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
