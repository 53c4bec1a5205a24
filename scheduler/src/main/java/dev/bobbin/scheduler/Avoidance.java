package dev.bobbin.scheduler;

/** Steers a retry away from where it failed, early enough that one bad executor or host cannot use up its attempts. */
final class Avoidance {
    private enum Suspicion {
        NONE,
        HOST,
        EXECUTOR
    }

    private final Roster roster;
    private final boolean strict;
    private final int executorLimit;
    private final int hostLimit;

    Avoidance(Policy policy, Roster roster) {
        this.roster = roster;
        strict = policy.exclusion().strictness() == Policy.Strictness.STRICT;
        // Most failures are one-offs, so unless told to be strict the first retry takes whichever core is free.
        executorLimit = strict ? 1 : Math.clamp(policy.maxTaskFailures() - 1, 1, 2);
        hostLimit = strict ? 2 : Math.clamp(policy.maxTaskFailures() - 1, 1, 3);
    }

    boolean avoids(TaskHistory task, Worker worker) {
        var suspicion = suspicion(task, worker);
        return suspicion != Suspicion.NONE
                && (strict
                        || roster.usable()
                                .anyMatch(other -> suspicion(task, other).compareTo(suspicion) < 0));
    }

    boolean hasNowhereToRun(TaskHistory task) {
        return roster.usableSlots() > 0 && roster.usable().allMatch(worker -> avoids(task, worker));
    }

    private Suspicion suspicion(TaskHistory task, Worker worker) {
        if (task.failureSites.isEmpty()) {
            return Suspicion.NONE;
        }
        if (task.failuresWhere(site -> site == worker) >= executorLimit) {
            return Suspicion.EXECUTOR;
        }
        return task.failuresWhere(site -> site.host.equals(worker.host)) >= hostLimit ? Suspicion.HOST : Suspicion.NONE;
    }
}
