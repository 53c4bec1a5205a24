package dev.bobbin.engine.shared;

import dev.bobbin.BobbinException;
import dev.bobbin.Pair;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.function.Reducer;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The state behind an accumulator: the total on the driver, and in a task what that task has added. */
public final class Tally<S extends @Nullable Object> implements Serializable {
    /** What travels in a closure. */
    record Kind<S extends @Nullable Object>(int id, String name, Zero<S> zero, Reducer<S> merge)
            implements Serializable {
        @Serial
        private Object readResolve() {
            return Surroundings.current().tallies().of(this);
        }
    }

    /** Changes a state, or makes a new one. */
    public interface Change<S extends @Nullable Object> {
        S apply(S state) throws Exception;
    }

    private final transient Kind<S> kind;
    private final transient Codecs codecs;

    /** Null in a task. */
    private final transient @Nullable Totals totals;

    private transient S state;
    private transient boolean changed;

    Tally(Kind<S> kind, Codecs codecs, @Nullable Totals totals) {
        this.kind = kind;
        this.codecs = codecs;
        this.totals = totals;
        this.state = kind.zero().fresh(codecs);
    }

    public String name() {
        return kind.name();
    }

    public synchronized void change(Change<S> change) {
        try {
            state = change.apply(state);
            changed = true;
        } catch (Exception e) {
            throw new BobbinException("Could not add to the accumulator " + name() + ": " + e, e);
        }
    }

    public void merge(S later) {
        change(earlier -> kind.merge().apply(earlier, later));
    }

    public <R extends @Nullable Object> R read(Function<S, R> reader) {
        bringUpToDate();
        synchronized (this) {
            return reader.apply(state);
        }
    }

    /** Returns a copy, which later additions leave alone. */
    public S total() {
        return this.<S>read(codecs::copy);
    }

    public void reset() {
        bringUpToDate();
        takeInto(new ArrayList<>());
    }

    /** Adds the state to the updates, with the accumulator's number, unless it is untouched. Then starts afresh. */
    synchronized void takeInto(List<Pair<Integer, @Nullable Object>> updates) {
        if (changed) {
            updates.add(new Pair<Integer, @Nullable Object>(kind.id(), state));
            state = kind.zero().fresh(codecs);
            changed = false;
        }
    }

    private void bringUpToDate() {
        if (totals == null) {
            throw new IllegalStateException(
                    "A task can only add to the accumulator " + name() + ". Read it in the program, after the action.");
        }
        totals.applyWaiting();
    }

    @Serial
    private Object writeReplace() {
        return kind;
    }
}
