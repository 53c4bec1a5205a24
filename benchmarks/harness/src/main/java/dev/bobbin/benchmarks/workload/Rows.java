package dev.bobbin.benchmarks.workload;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Input that tasks make for themselves: for each of {@code count} rows, a random number that no other row has. */
public record Rows(long count, int partitions, long seed) implements Serializable {
    public static final long FIRST_FACTOR = 0x9E3779B97F4A7C15L;
    public static final long SECOND_FACTOR = 0xD6E8FEB86659FD93L;
    public static final int PAYLOAD_BYTES = 92;
    public static final int PAYLOAD_STARTS = 1 << 20;

    private static final class Noise {
        static final byte[] BYTES = new byte[PAYLOAD_STARTS + PAYLOAD_BYTES];

        static {
            new SplittableRandom(0).nextBytes(BYTES);
        }
    }

    public static long scramble(long number) {
        long once = number * FIRST_FACTOR;
        long twice = (once ^ (once >>> 32)) * SECOND_FACTOR;
        return twice ^ (twice >>> 32);
    }

    /** The bytes that all payloads are cut from. */
    public static byte[] noise() {
        return Noise.BYTES.clone();
    }

    public static byte[] payload(long random) {
        int start = Math.floorMod(random, PAYLOAD_STARTS);
        return Arrays.copyOfRange(Noise.BYTES, start, start + PAYLOAD_BYTES);
    }

    /** The row number that {@link #scramble} starts from. */
    public long first() {
        return seed << 40;
    }

    public List<Integer> indexes() {
        return IntStream.range(0, partitions).boxed().toList();
    }

    public Iterator<Long> of(int partition) {
        long end = first() + count * (partition + 1) / partitions;
        return new Iterator<>() {
            private long next = first() + count * partition / partitions;

            @Override
            public boolean hasNext() {
                return next < end;
            }

            @Override
            public Long next() {
                return scramble(next++);
            }
        };
    }
}
