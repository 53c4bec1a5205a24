package dev.bobbin.scheduler;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tasks of a set that are waiting for a core: retries first, then by locality, and speculative copies last. */
final class PendingTasks {
    /** An executor that this many waiting retries have fled gets no fresh task of the set to spoil. */
    private static final int FLED_LIMIT = 2;

    /** @param original the running attempt, if this is a speculative copy of it */
    record Pick(int partition, @Nullable Attempt original) {}

    final LocalityQueues fresh;

    private final Roster roster;
    private final Avoidance avoidance;
    private final Queue<TaskHistory> retries = new ArrayDeque<>(1);
    private final Set<Attempt> stragglers = new LinkedHashSet<>();

    PendingTasks(LocalityQueues fresh, Roster roster, Avoidance avoidance) {
        this.fresh = fresh;
        this.roster = roster;
        this.avoidance = avoidance;
    }

    int size() {
        return fresh.size() + retries.size() + stragglers.size();
    }

    boolean isEmpty() {
        return size() == 0;
    }

    /** Only these may queue behind other tasks: the blame for a crash must be clear the second time. */
    boolean areAllFresh() {
        return retries.isEmpty() && stragglers.isEmpty();
    }

    Collection<TaskHistory> retries() {
        return retries;
    }

    void addRetry(TaskHistory history) {
        retries.add(history);
    }

    boolean addCopyOf(Attempt straggler) {
        return stragglers.add(straggler);
    }

    void dropCopyOf(Attempt attempt) {
        if (!stragglers.isEmpty()) {
            stragglers.remove(attempt);
        }
    }

    /** Takes a task that the worker can run at this level of locality, if there is one. */
    @Nullable
    Pick take(Worker worker, Locality level, long now) {
        int fled = 0;
        for (var waiting = retries.iterator(); waiting.hasNext(); ) {
            var retry = waiting.next();
            if (!avoidance.avoids(retry, worker)) {
                waiting.remove();
                // With one retry fewer, an executor that was kept from fresh tasks may have them again.
                roster.offers.reviveOffers();
                return new Pick(retry.partition, null);
            }
            fled += retry.failuresWhere(site -> site == worker) > 0 ? 1 : 0;
        }
        if (fled >= FLED_LIMIT) {
            return null;
        }
        int partition = fresh.take(worker, level, now);
        if (partition != LocalityQueues.NONE) {
            return new Pick(partition, null);
        }
        return level == fresh.levels().getLast() ? takeCopy(worker) : null;
    }

    private @Nullable Pick takeCopy(Worker worker) {
        for (var straggler : stragglers) {
            var slow = straggler.worker;
            if (!slow.host.equals(worker.host) || (slow != worker && roster.usableHosts() == 1)) {
                stragglers.remove(straggler);
                return new Pick(straggler.partition, straggler);
            }
        }
        return null;
    }
}
