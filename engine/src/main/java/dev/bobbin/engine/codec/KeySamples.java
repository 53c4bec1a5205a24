package dev.bobbin.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.Pair;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Catches keys whose {@code hashCode} differs between JVMs or between copies, which would silently split a group. Map
 * tasks report a few such keys with their hashes, and the driver computes the hashes again.
 */
public final class KeySamples {
    private static final int PER_TASK = 8;

    private final List<@Nullable Object> samples = new ArrayList<>();

    public void offer(@Nullable Object key, int hash) {
        if (samples.size() < PER_TASK && Contents.classWithOwnHash(key) != null) {
            samples.add(new Pair<@Nullable Object, Integer>(key, hash));
        }
    }

    public byte[] pack(Codecs codecs) {
        return codecs.pack(samples);
    }

    /** Throws if a sample hashes differently here. */
    public static void verify(byte[] packed, Codecs codecs, String shuffle) {
        codecs.<Pair<Object, Integer>>unpack(packed, sample -> {
            if (Contents.hash(sample.key()) != sample.value()) {
                throw new BobbinException(
                        ("The keys of %s cannot be matched: hashCode() of %s differs between copies of one key. "
                                        + "Make the class a plain record, or compute hashCode() from its contents (for an enum use name(), for an array Arrays.hashCode).")
                                .formatted(
                                        shuffle,
                                        requireNonNull(Contents.classWithOwnHash(sample.key()))
                                                .getName()));
            }
        });
    }
}
