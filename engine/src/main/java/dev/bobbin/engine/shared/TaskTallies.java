package dev.bobbin.engine.shared;

import static java.util.Objects.requireNonNull;

import dev.bobbin.Pair;
import dev.bobbin.engine.codec.Codecs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one task has added to accumulators. */
public final class TaskTallies {
    public static final byte[] NO_UPDATES = {};

    private final Codecs codecs;
    private final Map<Integer, Tally<?>> tallies = new LinkedHashMap<>();

    public TaskTallies(Codecs codecs) {
        this.codecs = codecs;
    }

    /** Updates that are kept out of {@link #take} for a while. */
    public interface SetAside {
        void restore();
    }

    /** Packs all that was added since the last call, for {@link Totals#add}. */
    public synchronized byte[] take() {
        var updates = collect();
        return updates.isEmpty() ? NO_UPDATES : codecs.pack(updates);
    }

    @SuppressWarnings("unchecked") // Each state came from that tally.
    public synchronized SetAside setAside() {
        var updates = collect();
        return () -> {
            synchronized (this) {
                updates.forEach(update ->
                        ((Tally<@Nullable Object>) requireNonNull(tallies.get(update.key()))).merge(update.value()));
            }
        };
    }

    synchronized Tally<?> of(Tally.Kind<?> kind) {
        return tallies.computeIfAbsent(kind.id(), _ -> new Tally<>(kind, codecs, null));
    }

    private List<Pair<Integer, @Nullable Object>> collect() {
        var updates = new ArrayList<Pair<Integer, @Nullable Object>>();
        tallies.values().forEach(tally -> tally.takeInto(updates));
        return updates;
    }
}
