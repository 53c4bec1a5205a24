package dev.bobbin.engine.aggregate;

import dev.bobbin.engine.codec.Contents;
import org.jspecify.annotations.Nullable;

/** A HyperLogLog sketch, which is an array of registers, with Ertl's estimator. */
public final class DistinctCount {
    private DistinctCount() {}

    /** An empty sketch whose standard error is at most the given share of the count. */
    public static byte[] empty(double relativeError) {
        if (!(relativeError >= 0.001)) {
            throw new IllegalArgumentException("The relative error must be at least 0.001, but is " + relativeError);
        }
        return new byte[1 << Math.max(4, (int) Math.ceil(2 * Math.log(1.04 / relativeError) / Math.log(2)))];
    }

    public static byte[] add(byte[] registers, @Nullable Object value) {
        // Mixed again, since the keys of one partition share part of their hash.
        long hash = Contents.mix(Contents.hash(value) + 1);
        int register = (int) hash & (registers.length - 1);
        registers[register] =
                (byte) Math.max(registers[register], Long.numberOfLeadingZeros(hash | (registers.length - 1)) + 1);
        return registers;
    }

    public static byte[] merge(byte[] registers, byte[] others) {
        for (int i = 0; i < registers.length; i++) {
            registers[i] = (byte) Math.max(registers[i], others[i]);
        }
        return registers;
    }

    public static long estimate(byte[] registers) {
        double size = registers.length;
        double sum = 0;
        int untouched = 0;
        for (byte rank : registers) {
            untouched += rank == 0 ? 1 : 0;
            sum += rank == 0 ? 0 : Math.scalb(1.0, -rank);
        }
        return untouched == registers.length
                ? 0
                : Math.round(size * size / (2 * Math.log(2)) / (sum + size * sigma(untouched / size)));
    }

    /** Corrects for the registers that nothing has reached. */
    private static double sigma(double share) {
        double sum = share;
        double power = share;
        for (double factor = 1; power > 0; factor *= 2) {
            power *= power;
            sum += power * factor;
        }
        return sum;
    }
}
