package dev.bobbin.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What became of the earlier attempts at one partition. */
final class TaskHistory {
    /** Where an attempt threw, and how many tasks had succeeded there by then. */
    record FailureSite(Worker worker, long successes) {}

    final int partition;
    final List<FailureSite> failureSites = new ArrayList<>(1);
    /** The number of the next attempt. */
    int attempts;

    int failures;
    /** Attempts lost with their executor, for which the cluster manager has not yet given a reason. */
    int unjudged;
    /** Kept from running, because those verdicts could use up its last attempt. */
    boolean held;

    boolean doubted;
    String lastFailure = "";

    TaskHistory(int partition) {
        this.partition = partition;
    }

    long failuresWhere(Predicate<Worker> place) {
        return failureSites.stream().map(FailureSite::worker).filter(place).count();
    }
}
