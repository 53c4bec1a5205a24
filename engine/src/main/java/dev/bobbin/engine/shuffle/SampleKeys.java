package dev.bobbin.engine.shuffle;

import dev.bobbin.Pair;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.PackedFlow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Terminal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Gives between {@code count} and twice that many keys from all over a partition, or all if there are fewer. */
public record SampleKeys<K extends @Nullable Object, V extends @Nullable Object>(int count)
        implements Terminal<Pair<K, V>> {
    @Override
    public byte[] consume(Flow<Pair<K, V>> records, Part part) throws Exception {
        var random = new SplittableRandom(part.partition());
        var kept = new ArrayList<K>();
        var progress = new Object() {
            long seen;
            long next;
            long stride = 1;
        };
        PackedFlow.<K, V>drainPairs(
                records,
                (key, _) -> {
                    if (progress.seen++ < progress.next) {
                        return;
                    }
                    kept.add(part.codecs().<K>copy(key));
                    if (kept.size() == 2 * count) {
                        Collections.shuffle(kept, random);
                        kept.subList(count, kept.size()).clear();
                        progress.stride *= 2;
                    }
                    // Uneven gaps, lest they fall in step with a pattern in the keys.
                    progress.next += random.nextLong(1, 2 * progress.stride);
                },
                part.task());
        double weight = (double) progress.seen / kept.size();
        return part.codecs()
                .pack(kept.stream()
                        .map(key -> new RangePartitioner.Sample<K>(key, weight))
                        .toList());
    }
}
