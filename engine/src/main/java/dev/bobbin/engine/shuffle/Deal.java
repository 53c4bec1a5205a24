package dev.bobbin.engine.shuffle;

import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.Terminal;
import org.jspecify.annotations.Nullable;

/** Sends the records to the partitions in turn. Each task starts at another, so that short inputs spread too. */
public record Deal<T extends @Nullable Object>(int partitions) implements Terminal<T> {
    @Override
    public byte[] consume(Flow<T> records, Part part) throws Exception {
        int[] next = {Contents.partitionOf(part.partition() * 0x9E3779B97F4A7C15L, partitions)};
        part.task()
                .writeShuffle(
                        partitions,
                        part.budgetBytes(),
                        out -> records.drain(record -> {
                            out.write(next[0], record);
                            next[0] = next[0] + 1 == partitions ? 0 : next[0] + 1;
                        }));
        return new byte[0];
    }
}
