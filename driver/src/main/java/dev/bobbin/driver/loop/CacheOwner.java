package dev.bobbin.driver.loop;

import dev.bobbin.common.protocol.BlockEvent;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.shared.TaskTallies;
import dev.bobbin.engine.shared.Totals;
import dev.bobbin.scheduler.Preference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Has each partition of a cache computed once, and everyone else read that copy. */
final class CacheOwner extends BlockOwner {
    private static final class Partition {
        Whereabouts.@Nullable Held copy;
        long bytes;
        boolean counted;
        final List<Asker> computing = new ArrayList<>(0);

        /** Empty unless there is no copy and someone is computing. */
        final List<Asker> waiting = new ArrayList<>(0);
    }

    /** The shuffles and caches that it is directly computed from. */
    final Set<Integer> sources = new HashSet<>();

    private final Post post;
    private final Totals totals;
    private final Map<Integer, Partition> partitions = new HashMap<>();

    CacheOwner(Post post, Totals totals) {
        this.post = post;
        this.totals = totals;
    }

    @Nullable
    Preference preference(int index) {
        var partition = partitions.get(index);
        if (partition == null || partition.copy == null) {
            return null;
        }
        var holder = partition.copy.holder();
        return new Preference(List.of(holder.executor()), List.of(holder.host()), List.of(), partition.bytes);
    }

    @Override
    void on(int executor, int index, BlockEvent event) {
        var partition = partitions.computeIfAbsent(index, _ -> new Partition());
        switch (event) {
            case BlockEvent.Wanted(long request, boolean patient) -> {
                if (patient || partition.copy != null) {
                    partition.waiting.add(new Asker(executor, request));
                } else {
                    assign(partition, new Asker(executor, request));
                }
            }
            case BlockEvent.Stored(long request, long block, long bytes, byte[] updates) -> {
                executors.add(executor);
                // One that is not among them began on input that has since changed.
                if (partition.computing.remove(new Asker(executor, request)) && partition.copy == null) {
                    partition.copy = new Whereabouts.Held(post.peer(executor), block);
                    partition.bytes = bytes;
                    totals.add(partition.counted ? TaskTallies.NO_UPDATES : updates);
                    partition.counted = true;
                }
            }
            case BlockEvent.Abandoned(long request) -> forget(partition, new Asker(executor, request)::equals);
            case BlockEvent.Unreadable(int holder, long block) -> {
                var copy = partition.copy;
                partition.copy =
                        copy != null && copy.holder().executor() == holder && copy.block() == block ? null : copy;
            }
        }
        serve(partition);
    }

    @Override
    void lose(int executor) {
        executors.remove(executor);
        for (var partition : partitions.values()) {
            if (partition.copy != null && partition.copy.holder().executor() == executor) {
                partition.copy = null;
            }
            forget(partition, asker -> asker.executor() == executor);
            serve(partition);
        }
    }

    @Override
    List<Asker> clear() {
        var unanswered = new ArrayList<Asker>();
        for (var partition : partitions.values()) {
            unanswered.addAll(partition.waiting);
            partition.copy = null;
            forget(partition, _ -> true);
        }
        return unanswered;
    }

    private static void forget(Partition partition, Predicate<Asker> gone) {
        partition.computing.removeIf(gone);
        partition.waiting.removeIf(gone);
    }

    private void serve(Partition partition) {
        var copy = partition.copy;
        if (copy != null) {
            partition.waiting.forEach(asker -> post.answer(asker, copy));
            partition.waiting.clear();
        } else if (partition.computing.isEmpty() && !partition.waiting.isEmpty()) {
            assign(partition, partition.waiting.removeFirst());
        }
    }

    private void assign(Partition partition, Asker asker) {
        partition.computing.add(asker);
        post.answer(asker, new Whereabouts.ToCompute());
    }
}
