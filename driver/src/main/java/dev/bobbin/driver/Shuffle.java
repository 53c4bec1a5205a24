package dev.bobbin.driver;

import static java.util.Objects.requireNonNull;

import dev.bobbin.driver.loop.StageWork;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.KeySamples;
import dev.bobbin.engine.plan.Terminal;
import org.jspecify.annotations.Nullable;

/** A map stage. Its output is kept on the executors for as long as the program can reach this object. */
final class Shuffle {
    final int stage;
    final Lineage parent;
    private final Terminal<?> writer;
    private final String site;
    private @Nullable StageWork work;

    Shuffle(int stage, Lineage parent, Terminal<?> writer, String site) {
        this.stage = stage;
        this.parent = parent;
        this.writer = writer;
        this.site = site;
    }

    /** Serialized once, so that a recomputation sees the captured values that the first run saw. */
    synchronized StageWork work(Planner planner) {
        work = work != null ? work : planner.describe(stage, parent, writer, site);
        return work;
    }

    synchronized void verifyKeys(Codecs codecs) {
        var samples = requireNonNull(work).keySamples();
        for (byte[] sample = samples.peek(); sample != null; sample = samples.peek()) {
            // One that fails stays, and fails every later job too.
            KeySamples.verify(sample, codecs, site);
            samples.remove();
        }
    }
}
