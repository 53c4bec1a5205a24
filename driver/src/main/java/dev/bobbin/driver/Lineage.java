package dev.bobbin.driver;

import dev.bobbin.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a dataset is computed from the start of its stage: an input, then steps. */
final class Lineage {
    /** A function of the program's, with the line that gave it. */
    record Sited<T>(T code, String site) {}

    /** Files are listed when they are first needed, and only once. */
    private static final class Origin {
        private final Supplier<Input> finder;
        private @Nullable Input found;

        Origin(Supplier<Input> finder) {
            this.finder = finder;
        }

        synchronized Input get() {
            found = found != null ? found : finder.get();
            return found;
        }
    }

    private final Origin origin;
    private final @Nullable Lineage previous;
    private final @Nullable Sited<Step<?, ?>> last;

    private Lineage(Origin origin, @Nullable Lineage previous, @Nullable Sited<Step<?, ?>> last) {
        this.origin = origin;
        this.previous = previous;
        this.last = last;
    }

    static Lineage from(Supplier<Input> input) {
        return new Lineage(new Origin(input), null, null);
    }

    Lineage then(Step<?, ?> step, String site) {
        return new Lineage(origin, this, new Sited<>(step, site));
    }

    Input input() {
        return origin.get();
    }

    List<Sited<Step<?, ?>>> steps() {
        var steps = new ArrayList<Sited<Step<?, ?>>>();
        for (var link = this; link != null && link.last != null; link = link.previous) {
            steps.add(link.last);
        }
        return steps.reversed();
    }
}
