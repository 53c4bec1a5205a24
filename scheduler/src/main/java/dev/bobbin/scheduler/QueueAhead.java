package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Command.Recall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/**
 * Hides the round trip between short tasks by queueing some at each executor, and takes them back when they would be
 * better off elsewhere. A queued task moves only once its executor confirms that it has not started.
 */
final class QueueAhead {
    /** How much work a core has queued: enough to outlast a busy machine's delays. */
    private static final long QUEUED_NANOS = Duration.ofMillis(10).toNanos();

    private static final int MAX_QUEUED_PER_SLOT = 1024;

    private final Roster roster;
    private final Outbox outbox;
    private List<Worker> changed = new ArrayList<>();
    /** Between rounds, exactly the workers that have queued tasks and no unanswered recall. */
    private final SequencedSet<Worker> recallable = new LinkedHashSet<>();

    private int unansweredRecalls;

    QueueAhead(Roster roster, Outbox outbox) {
        this.roster = roster;
        this.outbox = outbox;
    }

    void changed(Worker worker) {
        if (!worker.changed) {
            worker.changed = true;
            changed.add(worker);
        }
    }

    /** The workers whose queues may need topping up. Each is to be tracked afterwards. */
    List<Worker> takeCandidates() {
        var candidates = changed;
        changed = new ArrayList<>();
        candidates.forEach(worker -> worker.changed = false);
        return candidates;
    }

    boolean hasRoom(Worker worker, TaskSet set) {
        // While a core idles, whatever it has turned down must stay where it can still get it.
        if (!worker.usable || worker.recalling || roster.offers.size() > 0 || !set.pending.areAllFresh()) {
            return false;
        }
        long byTime = Math.min(QUEUED_NANOS / Math.max(1, set.runtimes.meanNanos()), MAX_QUEUED_PER_SLOT);
        // A few short tasks say little about the rest, and towards the end no executor should hoard.
        long byEvidence = Math.min(set.runtimes.count(), set.pending.size() / roster.usableSlots());
        return worker.queued.size() < Math.min(byTime, byEvidence) * worker.slots;
    }

    void track(Worker worker) {
        if (worker.queued.isEmpty() || worker.recalling) {
            recallable.remove(worker);
        } else {
            recallable.add(worker);
        }
    }

    void recallForIdleCores() {
        while (!recallable.isEmpty() && unansweredRecalls < roster.offers.size()) {
            var worker = recallable.removeFirst();
            recall(worker, Math.ceilDiv(worker.queued.size(), 2));
        }
    }

    /** For when another set has become due. */
    void recallEverything() {
        while (!recallable.isEmpty()) {
            var worker = recallable.removeFirst();
            recall(worker, worker.queued.size());
        }
    }

    /** A recall was answered, or now never will be. */
    void answered(Worker worker) {
        if (worker.recalling) {
            worker.recalling = false;
            unansweredRecalls--;
        }
        changed(worker);
    }

    private void recall(Worker worker, int count) {
        if (count > 0) {
            worker.recalling = true;
            unansweredRecalls++;
            outbox.send(new Recall(worker.id, count));
        }
    }
}
