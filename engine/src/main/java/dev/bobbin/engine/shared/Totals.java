package dev.bobbin.engine.shared;

import dev.bobbin.Pair;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.function.Reducer;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A driver's accumulators. The event loop only queues updates, and the program's threads run its code to merge them. */
public final class Totals {
    // Of the JVM, so that an accumulator used with the wrong Bobbin adds to no other.
    private static final AtomicInteger LAST_ID = new AtomicInteger();

    private final Codecs codecs;
    private final Queue<byte[]> waiting = new ConcurrentLinkedQueue<>();
    private final Map<Integer, WeakReference<Tally<?>>> tallies = new ConcurrentHashMap<>();

    public Totals(Codecs codecs) {
        this.codecs = codecs;
    }

    public <S extends @Nullable Object> Tally<S> create(
            String name, S zero, Reducer<S> merge, BiConsumer<Object, Runnable> whenUnreachable) {
        int id = LAST_ID.incrementAndGet();
        var tally = new Tally<S>(new Tally.Kind<S>(id, name, Zero.<S>of(zero, codecs), merge), codecs, this);
        tallies.put(id, new WeakReference<>(tally));
        whenUnreachable.accept(tally, () -> tallies.remove(id));
        return tally;
    }

    public void add(byte[] updates) {
        if (updates.length > 0) {
            waiting.add(updates);
        }
    }

    @SuppressWarnings("unchecked") // Each state came from a copy of that tally.
    public synchronized void applyWaiting() {
        for (byte[] updates = waiting.poll(); updates != null; updates = waiting.poll()) {
            codecs.<Pair<Integer, @Nullable Object>>unpack(
                    updates,
                    update -> Optional.ofNullable(tallies.get(update.key()))
                            .map(WeakReference::get)
                            .ifPresent(tally -> ((Tally<@Nullable Object>) tally).merge(update.value())));
        }
    }
}
