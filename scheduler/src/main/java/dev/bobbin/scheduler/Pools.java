package dev.bobbin.scheduler;

import java.util.HashMap;
import java.util.Map;
import java.util.SequencedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says which task set is due the next core. The answer is brought up to date after every launch. */
final class Pools {
    private static final Policy.PoolRules UNDECLARED = new Policy.PoolRules(Policy.Order.FAIR, 1, 0);
    private static final Policy.PoolRules QUEUE = new Policy.PoolRules(Policy.Order.FIFO, 1, 0);

    private final Policy.Sharing sharing;
    private final int taskCpus;
    private final Map<String, Pool> inUse = new HashMap<>();
    /** Exactly the pools with a due set. */
    private final SequencedSet<Pool> due = new TreeSet<>(this::neediestFirst);

    Pools(Policy.Sharing sharing, int taskCpus) {
        this.sharing = sharing;
        this.taskCpus = taskCpus;
    }

    Pool join(String name) {
        var pool = switch (sharing.order()) {
            case FIFO -> inUse.computeIfAbsent("", all -> new Pool(all, QUEUE));
            case FAIR ->
                inUse.computeIfAbsent(name, _ -> new Pool(name, sharing.pools().getOrDefault(name, UNDECLARED)));
        };
        pool.openSets++;
        return pool;
    }

    void leave(Pool pool) {
        if (--pool.openSets == 0) {
            inUse.remove(pool.name);
        }
    }

    @Nullable
    TaskSet first() {
        return due.isEmpty() ? null : due.getFirst().due.getFirst();
    }

    /** To be called when a set may have started or stopped wanting cores. */
    void refresh(TaskSet set) {
        if (set.wantsCores()) {
            set.pool.due.add(set);
            due.add(set.pool);
        } else {
            sitOut(set);
        }
    }

    /** Passes the set over until it is next refreshed. */
    void sitOut(TaskSet set) {
        // A closed set ties with its successor, which must keep its place.
        if (set.stage.tasks != null && set.stage.tasks != set) {
            return;
        }
        if (set.pool.due.remove(set) && set.pool.due.isEmpty()) {
            due.remove(set.pool);
        }
    }

    void launched(Attempt attempt) {
        recount(attempt.set, 1, attempt.id);
    }

    void ended(Attempt attempt) {
        recount(attempt.set, -1, -1);
    }

    private void recount(TaskSet set, int change, long launch) {
        var pool = set.pool;
        boolean reorders = sharing.order() == Policy.Order.FAIR;
        if (reorders) {
            sitOut(set);
            if (!pool.due.isEmpty()) {
                due.remove(pool);
            }
        }
        set.active += change;
        pool.active += change;
        set.lastLaunch = Math.max(set.lastLaunch, launch);
        pool.lastLaunch = Math.max(pool.lastLaunch, launch);
        if (reorders && !pool.due.isEmpty()) {
            due.add(pool);
        }
        if (reorders || !set.wantsCores()) {
            refresh(set);
        }
    }

    private int neediestFirst(Pool left, Pool right) {
        if (left == right) {
            return 0;
        }
        if (isBelowMinimum(left) != isBelowMinimum(right)) {
            return isBelowMinimum(left) ? -1 : 1;
        }
        int byShare = Double.compare(share(left), share(right));
        if (byShare != 0) {
            return byShare;
        }
        return left.lastLaunch != right.lastLaunch
                ? Long.compare(left.lastLaunch, right.lastLaunch)
                : left.name.compareTo(right.name);
    }

    private boolean isBelowMinimum(Pool pool) {
        return pool.active * taskCpus < pool.rules.minShare();
    }

    private double share(Pool pool) {
        return (double) pool.active / (isBelowMinimum(pool) ? pool.rules.minShare() : pool.rules.weight());
    }
}
