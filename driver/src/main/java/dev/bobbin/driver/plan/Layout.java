package dev.bobbin.driver.plan;

import dev.bobbin.scheduler.Preference;
import java.util.List;
import java.util.function.IntFunction;

/** Where the partitions of a dataset come from. The event loop keeps these, so none may refer to a {@link Node}. */
public sealed interface Layout {
    /** From the partition with the same index in each input, or in a shuffle or a checkpoint. */
    record Aligned() implements Layout {}

    /** From outside. There is a preference for each partition, or none at all. */
    record Splits(int partitions, IntFunction<byte[]> split, List<Preference> preferences) implements Layout {}

    /** From chosen partitions of the inputs. If it only {@code concatenates} them, one alone can stand for it. */
    record Links(IntFunction<List<Link>> of, boolean concatenates) implements Layout {}

    /** One partition of one of a dataset's inputs. */
    record Link(int input, int partition) {}
}
