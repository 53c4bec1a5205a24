package dev.bobbin.engine.shuffle;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.HashPartitioner;
import dev.bobbin.Partitioner;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.ValueWriter;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Catches keys whose hash or partition differs between JVMs or between copies, which would silently split a group. Map
 * tasks report a few keys that the program's code has a say in, and the driver computes both again.
 */
public final class KeySamples {
    private static final int FIRST = 8;

    /** The hash is there only if it matters. */
    record Sample(@Nullable Object key, @Nullable Long hash, int partition) {}

    private final boolean hashMatters;
    private final boolean ownPartitioner;
    private final ByteWriter out = new ByteWriter(0);
    private final ValueWriter writer;
    private final Set<Class<?>> classes = new HashSet<>();
    private @Nullable Class<?> lastClass;
    private long suspects;

    /** The keys are {@code matched} if they are to be aggregated or grouped. */
    KeySamples(Partitioner partitioner, boolean matched, Codecs codecs) {
        this.hashMatters = matched || partitioner instanceof HashPartitioner;
        this.ownPartitioner = !(partitioner instanceof HashPartitioner || partitioner instanceof RangePartitioner);
        this.writer = codecs.writer();
    }

    void offer(@Nullable Object key, int partition) {
        var suspect = hashMatters ? Contents.classWithOwnHash(key) : null;
        if (suspect != null || ownPartitioner) {
            consider(key, partition, suspect);
        }
    }

    /** Takes the first few, ever rarer later ones, and one of each class. */
    private void consider(@Nullable Object key, int partition, @Nullable Class<?> suspect) {
        boolean newClass = suspect != null && suspect != lastClass && classes.add(suspect);
        lastClass = suspect;
        if (++suspects <= FIRST || Long.bitCount(suspects) == 1 || newClass) {
            writer.write(out, new Sample(key, suspect == null ? null : Contents.hash(key), partition));
        }
    }

    /** Nothing at all if there are none. */
    byte[] pack() {
        if (out.size() > 0) {
            writer.seal(out);
        }
        return out.toByteArray();
    }

    /** Throws if a sample comes out differently here. */
    public static void verify(byte[] packed, Partitioner partitioner, Codecs codecs, String shuffle) {
        codecs.<Sample>unpack(packed, sample -> {
            if (sample.hash() != null && Contents.hash(sample.key()) != sample.hash()) {
                throw new BobbinException(
                        ("The keys of %s cannot be matched: hashCode() of %s differs between copies of one key. "
                                        + "Make the class a plain record, or compute hashCode() from its contents (for an enum use name(), for an array Arrays.hashCode).")
                                .formatted(
                                        shuffle,
                                        requireNonNull(Contents.classWithOwnHash(sample.key()))
                                                .getName()));
            }
            int partition = Placement.of(sample.key(), partitioner);
            if (partition != sample.partition()) {
                throw new BobbinException(
                        ("The keys of %s cannot be matched: %s put the key %s in partition %d on an executor, and in %d on the driver. "
                                        + "Compute the partition from the key's contents alone (hashCode() of an enum or an array differs between JVMs).")
                                .formatted(
                                        shuffle,
                                        partitioner.getClass().getName(),
                                        sample.key(),
                                        sample.partition(),
                                        partition));
            }
        });
    }
}
