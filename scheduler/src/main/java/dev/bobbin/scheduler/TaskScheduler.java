package dev.bobbin.scheduler;

import static java.util.Objects.requireNonNull;

import dev.bobbin.scheduler.Command.ForgetStage;
import dev.bobbin.scheduler.Command.Kill;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.SendStage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts tasks on cores, and keeps the books of which attempt is where. */
final class TaskScheduler {
    private final Policy policy;
    private final Roster roster;
    private final Outbox outbox;
    private final Pools pools;
    private final Avoidance avoidance;
    private final QueueAhead queueAhead;

    private final Set<TaskSet> sets = new LinkedHashSet<>();
    private final Map<Long, Attempt> attempts = new HashMap<>();
    /** Exactly the killed attempts that have not stopped, with the time of the kill, oldest first. */
    private final SequencedMap<Attempt, Long> dying = new LinkedHashMap<>();

    private long nextTask;
    private long localityDeadline = Outbox.NEVER;

    TaskScheduler(Policy policy, Roster roster, Outbox outbox) {
        this.policy = policy;
        this.roster = roster;
        this.outbox = outbox;
        pools = new Pools(policy.sharing(), policy.taskCpus());
        avoidance = new Avoidance(policy, roster);
        queueAhead = new QueueAhead(roster, outbox);
    }

    TaskSet open(Stage stage) {
        var pending = new PendingTasks(
                new LocalityQueues(stage.plan.preferences().get(), policy.localityWaits(), roster), roster, avoidance);
        for (int partition = 0; partition < stage.plan.partitions(); partition++) {
            var history = stage.historyIfAny(partition);
            if (history == null && !stage.isDone(partition)) {
                pending.fresh.add(partition);
            } else if (history != null && !history.held && !stage.isDone(partition)) {
                pending.addRetry(history);
            }
        }
        var set = new TaskSet(stage, pools.join(stage.job.pool()), pending);
        sets.add(set);
        return set;
    }

    void resume(TaskSet set) {
        if (set.state == TaskSet.State.RUNNABLE) {
            return;
        }
        set.state = TaskSet.State.RUNNABLE;
        set.inputs = new ArrayList<>();
        set.stage.parents.forEach(
                parent -> set.inputs.add(requireNonNull(parent.outputs).snapshot()));
        set.upToDate.clear();
        pendingGrew(set);
        if (pools.first() == set) {
            queueAhead.recallEverything();
        }
    }

    void pause(TaskSet set) {
        set.state = TaskSet.State.PAUSED;
        pools.refresh(set);
    }

    void close(TaskSet set) {
        set.state = TaskSet.State.CLOSED;
        pools.refresh(set);
        pools.leave(set.pool);
        sets.remove(set);
        // Latest first, so that the executor does not start queued tasks as the running ones stop.
        set.liveAttempts().reversed().forEach(this::kill);
        for (var worker : set.workers) {
            if (worker.alive) {
                outbox.send(new ForgetStage(worker.id, set.stage.plan.id()));
            }
        }
    }

    /** Makes a partition pending that has done nothing to raise suspicion. */
    void putBack(TaskSet set, int partition) {
        set.pending.fresh.add(partition);
        pendingGrew(set);
    }

    void retry(TaskSet set, TaskHistory task) {
        set.pending.addRetry(task);
        pendingGrew(set);
    }

    /** One round: fills the free cores, queues short tasks behind busy ones, and evens the queues out. */
    void resourceOffers() {
        long now = outbox.now();
        if (now >= localityDeadline) {
            localityDeadline = Outbox.NEVER;
            roster.offers.reviveOffers();
        }
        do {
            fillFreeCores(now);
        } while (roster.offers.isReviveRequested());
        for (var worker : queueAhead.takeCandidates()) {
            topUp(worker, now);
        }
        queueAhead.recallForIdleCores();
    }

    long nextLocalityDeadline() {
        return localityDeadline;
    }

    @Nullable
    Attempt find(long task) {
        return attempts.get(task);
    }

    /** Takes an attempt off the books. If it has a twin, that one carries on alone. */
    void end(Attempt attempt) {
        var set = attempt.set;
        attempts.remove(attempt.id);
        if (attempt.killed) {
            dying.remove(attempt);
        } else {
            disown(attempt);
        }
        attempt.worker.remove(attempt, outbox.now());
        pools.ended(attempt);
        roster.offers.offer(attempt.worker);
        queueAhead.changed(attempt.worker);
        if (!set.committers.isEmpty()) {
            set.committers.remove(attempt.partition, attempt);
        }
    }

    void kill(Attempt attempt) {
        attempt.killed = true;
        disown(attempt);
        pools.refresh(attempt.set);
        dying.put(attempt, outbox.now());
        outbox.send(new Kill(attempt.worker.id, attempt.id));
    }

    void recallAnswered(Worker worker) {
        queueAhead.answered(worker);
    }

    /** The longest-dying attempt, if it has had its time. */
    @Nullable
    Attempt unkillable() {
        var oldest = dying.firstEntry();
        boolean overdue = oldest != null
                && outbox.now() - oldest.getValue() >= policy.killTimeout().toNanos();
        return overdue ? requireNonNull(oldest).getKey() : null;
    }

    boolean isStopping(int stage) {
        return dying.keySet().stream().anyMatch(attempt -> attempt.set.stage.plan.id() == stage);
    }

    List<TaskSet> runnableSets() {
        return sets.stream().filter(set -> set.state == TaskSet.State.RUNNABLE).toList();
    }

    Optional<TaskHistory> taskWithNowhereToRun(TaskSet set) {
        return set.pending.retries().stream().filter(avoidance::hasNowhereToRun).findFirst();
    }

    void speculate() {
        policy.speculation().ifPresent(rules -> runnableSets().forEach(set -> speculate(set, rules)));
    }

    private void speculate(TaskSet set, Policy.Speculation rules) {
        int enough = Math.max(1, (int) (rules.quantile() * set.stage.plan.partitions()));
        if (set.stage.job.ofCalls() || set.stage.doneCount() < enough || set.runtimes.count() == 0) {
            return;
        }
        double limit = Math.max(rules.multiplier() * set.runtimes.medianNanos(), (double)
                rules.minRuntime().toNanos());
        for (var attempt : set.liveAttempts()) {
            if (attempt.twin == null
                    && attempt.worker.running.contains(attempt)
                    && outbox.now() - attempt.startedAt > limit
                    && !set.committers.containsKey(attempt.partition)
                    && set.pending.addCopyOf(attempt)) {
                pendingGrew(set);
            }
        }
    }

    private void fillFreeCores(long now) {
        var offers = roster.offers;
        int executors = offers.beginRound();
        // For each set, the index of the best level at which some executor of this round may still suit it.
        var levels = new LinkedHashMap<TaskSet, Integer>();
        for (var set = pools.first(); set != null && !offers.isSpent(); set = pools.first()) {
            int level = levels.getOrDefault(set, 0);
            if (level == set.pending.fresh.levels().size()) {
                pools.sitOut(set);
            } else if (!launchOne(set, set.pending.fresh.levels().get(level), executors, now)) {
                levels.put(set, level + 1);
            }
        }
        for (var set : levels.keySet()) {
            pools.refresh(set);
            localityDeadline = Math.min(localityDeadline, set.pending.fresh.takeDeadline());
        }
        offers.endRound();
    }

    private boolean launchOne(TaskSet set, Locality level, int executors, long now) {
        for (int tried = 0; tried < executors; tried++) {
            var worker = roster.offers.next();
            var pick = worker.hasFreeSlot() ? set.pending.take(worker, level, now) : null;
            if (pick != null) {
                launch(set, pick, worker, now);
                roster.offers.slotTaken(worker);
                queueAhead.changed(worker);
                return true;
            }
        }
        return false;
    }

    /** Only the set that is due may queue, so a queue never takes a core that another set should get. */
    private void topUp(Worker worker, long now) {
        for (var set = pools.first(); set != null && queueAhead.hasRoom(worker, set); set = pools.first()) {
            int partition = set.pending.fresh.takeWithoutSettling(worker);
            if (partition == LocalityQueues.NONE) {
                break;
            }
            launch(set, new PendingTasks.Pick(partition, null), worker, now);
        }
        queueAhead.track(worker);
    }

    private void launch(TaskSet set, PendingTasks.Pick pick, Worker worker, long now) {
        var stage = set.stage;
        if (set.upToDate.add(worker)) {
            set.workers.add(worker);
            if (stage.outputs != null) {
                stage.outputs.holders.add(worker);
            }
            outbox.send(new SendStage(worker.id, stage.plan.id(), set.inputs));
        }
        var attempt = new Attempt(nextTask++, set, pick.partition(), worker);
        var original = pick.original();
        if (original != null) {
            attempt.twin = original;
            original.twin = attempt;
            var history = stage.history(pick.partition());
            history.attempts = Math.max(history.attempts, 1);
        }
        var history = stage.historyIfAny(pick.partition());
        int number = history == null ? 0 : history.attempts++;
        attempts.put(attempt.id, attempt);
        worker.add(attempt, now);
        pools.launched(attempt);
        outbox.send(new Launch(worker.id, attempt.id, stage.plan.id(), pick.partition(), number));
    }

    private static void disown(Attempt attempt) {
        attempt.set.pending.dropCopyOf(attempt);
        if (attempt.twin != null) {
            attempt.twin.twin = null;
        }
    }

    private void pendingGrew(TaskSet set) {
        pools.refresh(set);
        roster.offers.reviveOffers();
    }
}
