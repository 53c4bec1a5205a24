package dev.bobbin.driver.loop;

import dev.bobbin.common.protocol.BlockEvent;
import dev.bobbin.common.protocol.ToDriver.BlockNews;
import dev.bobbin.common.protocol.ToExecutor.BlockAnswer;
import dev.bobbin.common.protocol.ToExecutor.DoubtBlocks;
import dev.bobbin.common.protocol.ToExecutor.DropBlocks;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.shared.Totals;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.CacheHeld;
import dev.bobbin.scheduler.Preference;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the blocks of all caches and broadcasts are. Owned by the event loop. */
final class BlockDirectory implements BlockOwner.Post {
    private final Executors executors;
    private final Totals totals;
    private final Consumer<Event> scheduler;
    private final Map<Integer, BlockOwner> owners = new HashMap<>();

    /** For each executor that has any, the caches that it has partitions of. */
    private final Map<Integer, Set<Integer>> cachesHeld = new HashMap<>();

    BlockDirectory(Executors executors, Totals totals, Consumer<Event> scheduler) {
        this.executors = executors;
        this.totals = totals;
        this.scheduler = scheduler;
    }

    void addCache(int id) {
        owners.put(id, new CacheOwner(this, totals));
    }

    void addBroadcast(int id, byte[] content) {
        owners.put(id, new BroadcastOwner(this, content));
    }

    void addSources(int cache, Set<Integer> sources) {
        if (owners.get(cache) instanceof CacheOwner owner) {
            owner.sources.addAll(sources);
        }
    }

    @Nullable
    Preference preference(int cache, int partition) {
        return owners.get(cache) instanceof CacheOwner owner ? owner.preference(partition) : null;
    }

    void on(int executor, BlockNews news) {
        var owner = owners.get(news.owner());
        if (owner != null) {
            owner.on(executor, news.partition(), news.event());
            if (news.event() instanceof BlockEvent.Unreadable unreadable) {
                executors.send(unreadable.holder(), new DoubtBlocks(news.owner()));
            }
            if (owner instanceof CacheOwner && news.event() instanceof BlockEvent.Stored) {
                cachesHeld.computeIfAbsent(executor, _ -> new HashSet<>()).add(news.owner());
                scheduler.accept(new CacheHeld(executor, true));
            }
        } else if (news.event() instanceof BlockEvent.Wanted wanted) {
            answer(new BlockOwner.Asker(executor, wanted.request()), new Whereabouts.Gone());
        } else if (news.event() instanceof BlockEvent.Stored stored) {
            totals.add(stored.updates());
            executors.send(executor, new DropBlocks(news.owner()));
        }
    }

    void lose(int executor) {
        cachesHeld.remove(executor);
        owners.values().forEach(owner -> owner.lose(executor));
    }

    void remove(int id) {
        var owner = owners.remove(id);
        if (owner instanceof CacheOwner removed) {
            // What was computed from it still comes from what it came from.
            for (var other : owners.values()) {
                if (other instanceof CacheOwner cache && cache.sources.remove(id)) {
                    cache.sources.addAll(removed.sources);
                }
            }
        }
        if (owner != null) {
            dropCopies(id, owner).forEach(asker -> answer(asker, new Whereabouts.Gone()));
        }
    }

    /** Frees the executors' copies of a broadcast. */
    void withdraw(int id) {
        var owner = owners.get(id);
        if (owner != null) {
            dropCopies(id, owner)
                    .forEach(asker -> owner.on(asker.executor(), 0, new BlockEvent.Wanted(asker.request(), true)));
        }
    }

    /** A mix of partitions from before and after a shuffle changed could lose or double records. */
    void discardWhatCameFrom(int shuffle) {
        var stale = new HashSet<>(Set.of(shuffle));
        for (var work = new ArrayDeque<>(stale); !work.isEmpty(); ) {
            int source = work.remove();
            owners.forEach((id, owner) -> {
                if (owner instanceof CacheOwner cache && cache.sources.contains(source) && stale.add(id)) {
                    work.add(id);
                    dropCopies(id, cache).forEach(asker -> answer(asker, new Whereabouts.Gone()));
                }
            });
        }
    }

    @Override
    public void answer(BlockOwner.Asker asker, Whereabouts whereabouts) {
        executors.send(asker.executor(), new BlockAnswer(asker.request(), whereabouts));
    }

    @Override
    public Peer peer(int executor) {
        return executors.peer(executor);
    }

    @Override
    public int executors() {
        return executors.count();
    }

    private List<BlockOwner.Asker> dropCopies(int id, BlockOwner owner) {
        for (int executor : owner.executors) {
            executors.send(executor, new DropBlocks(id));
            var held = cachesHeld.get(executor);
            if (held != null && held.remove(id) && held.isEmpty()) {
                cachesHeld.remove(executor);
                scheduler.accept(new CacheHeld(executor, false));
            }
        }
        owner.executors.clear();
        return owner.clear();
    }
}
