package dev.bobbin.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Text of a million distinct words, whose ranks are log-uniform, as in natural language. */
final class Words {
    private static final int DISTINCT = 1_000_000;
    private static final int PER_LINE = 12;

    private Words() {}

    static void write(long count, long seed, OutputStream destination) throws IOException {
        var random = new SplittableRandom(seed);
        var vocabulary = new byte[DISTINCT + 1][];
        Arrays.setAll(vocabulary, rank -> spell(rank, random));
        try (var out = new BufferedOutputStream(destination, 1 << 16)) {
            for (long written = 1; written <= count; written++) {
                out.write(vocabulary[(int) Math.exp(random.nextDouble() * Math.log(DISTINCT + 1))]);
                out.write(written % PER_LINE == 0 || written == count ? '\n' : ' ');
            }
        }
    }

    /** Two random letters, and one for each digit of the rank, which keeps the words distinct. */
    private static byte[] spell(int rank, RandomGenerator random) {
        byte[] word = ("00" + rank).getBytes(US_ASCII);
        for (int i = 0; i < word.length; i++) {
            word[i] = (byte) (i < 2 ? 'a' + random.nextInt(26) : "etaoinshrd".charAt(word[i] - '0'));
        }
        return word;
    }
}
