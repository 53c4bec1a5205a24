package dev.bobbin.driver.loop;

import dev.bobbin.common.protocol.BlockEvent;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.common.protocol.Whereabouts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A cache or a broadcast, as the event loop knows it: who has its blocks, and who is waiting for one. */
abstract class BlockOwner {
    /** One request of one executor. */
    record Asker(int executor, long request) {}

    /** The way to the executors. */
    interface Post {
        void answer(Asker asker, Whereabouts whereabouts);

        Peer peer(int executor);

        int executors();
    }

    /** The executors that may have something of it. */
    final Set<Integer> executors = new HashSet<>();

    abstract void on(int executor, int partition, BlockEvent event);

    abstract void lose(int executor);

    /** Forgets every copy on the executors. Returns the askers that had not been answered. */
    abstract List<Asker> clear();
}
