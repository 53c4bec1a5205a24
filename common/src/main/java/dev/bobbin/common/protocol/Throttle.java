package dev.bobbin.common.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.protocol.ToDriver.Printed;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** Passes on what tasks print, up to about 300 lines a second after a first thousand, and says when it leaves some out. */
public final class Throttle implements Consumer<Printed> {
    private static final long BYTES_PER_SECOND = 32 << 10;
    private static final long BURST_BYTES = 128 << 10;
    /** A short line scrolls the terminal as far as a long one. */
    private static final int LEAST_COST = 100;

    private static final long NOTICE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final Printed NOTICE = new Printed(
            true,
            "bobbin: Tasks print too fast, so some of it is left out. On YARN, `bobbin logs` has all.\n"
                    .getBytes(UTF_8));

    private final Consumer<Printed> next;
    private double allowance = BURST_BYTES;
    private long refilledAt = System.nanoTime();
    private long noticedAt = refilledAt - NOTICE_NANOS;

    public Throttle(Consumer<Printed> next) {
        this.next = next;
    }

    @Override
    public synchronized void accept(Printed printed) {
        long now = System.nanoTime();
        allowance = Math.min(BURST_BYTES, allowance + (now - refilledAt) / 1e9 * BYTES_PER_SECOND);
        refilledAt = now;
        int cost = Math.max(LEAST_COST, printed.bytes().length);
        if (cost <= allowance && !Arrays.equals(printed.bytes(), NOTICE.bytes())) {
            allowance -= cost;
            next.accept(printed);
        } else if (now - noticedAt >= NOTICE_NANOS) {
            noticedAt = now;
            next.accept(NOTICE);
        }
    }
}
