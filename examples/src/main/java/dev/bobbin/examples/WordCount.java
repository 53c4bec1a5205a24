package dev.bobbin.examples;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Prints the commonest words of a text and, given a second argument, saves the counts of all words there. */
public final class WordCount {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}']+");

    private WordCount() {}

    public static void main(String[] args) {
        if (args.length == 0) {
            System.err.println("Usage: WordCount INPUT [OUTPUT]");
            System.exit(2);
        }
        try (var bobbin = Bobbin.start()) {
            var counts = bobbin.textFile(args[0])
                    .flatMap(line -> List.of(BETWEEN_WORDS.split(line.toLowerCase(Locale.ROOT))))
                    .filter(word -> !word.isEmpty())
                    .mapToPair(word -> Pair.of(word, 1L))
                    .reduceByKey(Long::sum);

            Comparator<Pair<String, Long>> byCount = Comparator.comparing(Pair::value);
            for (var count : counts.takeOrdered(10, byCount.reversed().thenComparing(Pair::key))) {
                System.out.println(count.value() + "\t" + count.key());
            }
            if (args.length > 1) {
                counts.saveAsTextFile(args[1]);
            }
        }
    }
}
