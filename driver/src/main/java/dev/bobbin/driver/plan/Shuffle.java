package dev.bobbin.driver.plan;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.engine.shuffle.KeySamples;
import dev.bobbin.engine.shuffle.WriteShuffle;
import org.jspecify.annotations.Nullable;

/** A map stage. Its output is kept on the executors for as long as the program can reach this object. */
public final class Shuffle {
    final int stage;
    final Node parent;
    private final Terminal<?> writer;
    private final String site;
    private Planner.@Nullable Stage planned;

    Shuffle(int stage, Node parent, Terminal<?> writer, String site) {
        this.stage = stage;
        this.parent = parent;
        this.writer = writer;
        this.site = site;
    }

    /** Serialized once, so that a recomputation sees the captured values that the first run saw. */
    synchronized Planner.Stage planned(Planner planner) {
        planned = planned != null ? planned : planner.describe(stage, parent, writer, site, null);
        return planned;
    }

    synchronized void verifyKeys(Codecs codecs) {
        var samples = requireNonNull(planned).work().keySamples();
        for (byte[] sample = samples.peek(); sample != null; sample = samples.peek()) {
            // One that fails stays, and fails every later job too.
            KeySamples.verify(sample, ((WriteShuffle<?, ?, ?>) writer).partitioner(), codecs, site);
            samples.remove();
        }
    }
}
