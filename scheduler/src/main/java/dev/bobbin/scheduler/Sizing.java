package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Command.RequestExecutors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Decides how many executors to have, and which to give back. */
final class Sizing {
    private final Policy.Allocation rules;
    private final int slotsPerExecutor;
    private final Roster roster;
    private final TaskScheduler tasks;
    private final Exclusions exclusions;
    private final Outbox outbox;

    private int target;
    private int step = 1;
    private long growAt = Outbox.NEVER;
    private boolean sawWork;
    private @Nullable RequestExecutors lastRequest;

    Sizing(Policy policy, Roster roster, TaskScheduler tasks, Exclusions exclusions, Outbox outbox) {
        this.rules = policy.allocation();
        this.slotsPerExecutor = Math.max(1, rules.executorCores() / policy.taskCpus());
        this.roster = roster;
        this.tasks = tasks;
        this.exclusions = exclusions;
        this.outbox = outbox;
        target = rules.initial();
    }

    boolean expectsMoreExecutors() {
        return roster.usable().count() < target || growAt != Outbox.NEVER;
    }

    void adjust(BiConsumer<Worker, String> dismiss) {
        var sets = tasks.runnableSets();
        retarget(sets);

        var idle = new ArrayList<Worker>();
        var excluded = new ArrayList<Worker>();
        int spare = roster.all().size() - target;
        for (var worker : roster.all()) {
            if (!worker.running.isEmpty() || worker.holdsOutputOfRunningJob()) {
                continue;
            }
            if (!worker.usable) {
                excluded.add(worker);
            } else if (idle.size() < spare && hasIdledOut(worker)) {
                idle.add(worker);
            }
        }
        // The lower count goes first, or the supply would replace the executors that are given back.
        request(Math.clamp(roster.all().size() - idle.size(), target, rules.max()), sets);
        idle.forEach(worker -> dismiss.accept(worker, "it was idle"));
        excluded.forEach(worker -> dismiss.accept(worker, "it was excluded"));
    }

    private void retarget(List<TaskSet> sets) {
        long now = outbox.now();
        long work =
                sets.stream().mapToLong(set -> set.pending.size() + set.active).sum();
        int need = Math.clamp((long) Math.ceil(work * rules.ratio() / slotsPerExecutor), rules.min(), rules.max());
        sawWork |= work > 0;
        if (need <= target) {
            growAt = Outbox.NEVER;
            step = 1;
            // The initial executors are for the first job, so they get the time to see it.
            if (sawWork || now >= rules.idleTimeout().toNanos()) {
                target = need;
            }
        } else if (target == 0 || now >= growAt) {
            // Executors that are here but were no longer needed count towards the new target.
            target = (int) Math.min(need, (long) Math.max(target, roster.all().size()) + step);
            step = Math.min(step, Integer.MAX_VALUE / 2) * 2;
            growAt = now + rules.sustainedBacklogTimeout().toNanos();
        } else if (growAt == Outbox.NEVER) {
            target = Math.clamp(roster.all().size(), target, need);
            growAt = now + rules.backlogTimeout().toNanos();
        }
    }

    private boolean hasIdledOut(Worker worker) {
        var idle = Duration.ofNanos(outbox.now() - worker.idleSince);
        return idle.compareTo(rules.idleTimeout()) >= 0
                && (worker.outputs.isEmpty() || idle.compareTo(rules.shuffleTimeout()) >= 0)
                && (!worker.holdsCache || idle.compareTo(rules.cacheTimeout()) >= 0);
    }

    private void request(int count, List<TaskSet> sets) {
        var preferredHosts = new TreeMap<String, Integer>();
        if (count > roster.all().size()) {
            sets.forEach(set -> set.pending.fresh.countWaitingByHost(preferredHosts));
        }
        var request = new RequestExecutors(count, preferredHosts, exclusions.hosts());
        if (!request.equals(lastRequest)) {
            lastRequest = request;
            outbox.send(request);
        }
    }
}
