package dev.bobbin.driver.plan;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.closure.Bindings;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.plan.Terminal;
import dev.bobbin.engine.shuffle.KeySamples;
import dev.bobbin.engine.shuffle.WriteShuffle;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A map stage. Its output is kept on the executors for as long as the program can reach this object. */
public final class Shuffle {
    final int stage;
    final Node parent;
    private final Terminal<?> writer;
    private final String site;
    private Planner.@Nullable Stage planned;
    private Optional<UUID> sessionStamp = Optional.empty();
    /** The {@link #versions} of its parents when it was planned. */
    private int parentVersions;
    /** How often it has been discarded. */
    private volatile int versions;

    Shuffle(int stage, Node parent, Terminal<?> writer, String site) {
        this.stage = stage;
        this.parent = parent;
        this.writer = writer;
        this.site = site;
    }

    /** Serialized once, so that a recomputation sees the captured values that the first run saw. */
    synchronized Planner.Stage planned(Planner planner) {
        var known = planned;
        if (known == null) {
            known = planner.describe(stage, parent, writer, site, null);
            planned = known;
            sessionStamp = stampOf(known);
            parentVersions = versionsOf(known.parents());
        }
        return known;
    }

    /** In a shell: forgets the plan if a variable, a method or an input has changed since, and returns whether it did. */
    synchronized boolean discardIfOutdated() {
        var known = planned;
        if (known == null || (parentVersions == versionsOf(known.parents()) && sessionStamp.equals(stampOf(known)))) {
            return false;
        }
        planned = null;
        versions = versions + 1;
        return true;
    }

    private Optional<UUID> stampOf(Planner.Stage known) {
        return Bindings.stampOf(List.of(known.tree().operators, writer));
    }

    private static int versionsOf(Set<Shuffle> shuffles) {
        return shuffles.stream().mapToInt(shuffle -> shuffle.versions).sum();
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
