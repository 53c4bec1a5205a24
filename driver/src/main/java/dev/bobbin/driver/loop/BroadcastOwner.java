package dev.bobbin.driver.loop;

import dev.bobbin.common.protocol.BlockEvent;
import dev.bobbin.common.protocol.Whereabouts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Hands out a broadcast value. The driver sends a large one only once. From then on each executor that has it serves one
 * other at a time, so the copies double with every round.
 */
final class BroadcastOwner extends BlockOwner {
    private static final int LARGE_BYTES = 1 << 20;

    private final Post post;
    private final byte[] content;
    private final Deque<Asker> waiting = new ArrayDeque<>();
    private final Deque<Whereabouts.Held> idle = new ArrayDeque<>();

    /** Who is fetching from whom. */
    private final Map<Asker, Whereabouts> transfers = new HashMap<>();

    BroadcastOwner(Post post, byte[] content) {
        this.post = post;
        this.content = content;
    }

    @Override
    void on(int executor, int partition, BlockEvent event) {
        executors.add(executor);
        switch (event) {
            case BlockEvent.Wanted wanted
            when content.length < LARGE_BYTES || post.executors() == 1 ->
                post.answer(new Asker(executor, wanted.request()), new Whereabouts.Content(content, false));
            case BlockEvent.Wanted wanted -> waiting.add(new Asker(executor, wanted.request()));
            case BlockEvent.Stored stored -> {
                if (end(new Asker(executor, stored.request()))) {
                    idle.add(new Whereabouts.Held(post.peer(executor), stored.block()));
                }
            }
            case BlockEvent.Abandoned(long request) -> end(new Asker(executor, request));
            case BlockEvent.Unreadable unreadable -> dropSource(unreadable.holder());
        }
        serve();
    }

    @Override
    void lose(int executor) {
        executors.remove(executor);
        Stream.concat(waiting.stream(), transfers.keySet().stream())
                .filter(asker -> asker.executor() == executor)
                .toList()
                .forEach(this::end);
        dropSource(executor);
        serve();
    }

    @Override
    List<Asker> clear() {
        var unanswered = List.copyOf(waiting);
        waiting.clear();
        idle.clear();
        transfers.clear();
        return unanswered;
    }

    /** Returns whether it was fetching. */
    private boolean end(Asker asker) {
        waiting.remove(asker);
        var source = transfers.remove(asker);
        if (source instanceof Whereabouts.Held held) {
            idle.add(held);
        }
        return source != null;
    }

    private void dropSource(int executor) {
        Predicate<Whereabouts> there = source ->
                source instanceof Whereabouts.Held held && held.holder().executor() == executor;
        idle.removeIf(there);
        transfers.values().removeIf(there);
    }

    private void serve() {
        while (!waiting.isEmpty() && (!idle.isEmpty() || transfers.isEmpty())) {
            var asker = waiting.remove();
            Whereabouts source = idle.isEmpty() ? new Whereabouts.Content(content, true) : idle.remove();
            transfers.put(asker, source);
            post.answer(asker, source);
        }
    }
}
