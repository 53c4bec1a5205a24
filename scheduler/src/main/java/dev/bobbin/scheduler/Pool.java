package dev.bobbin.scheduler;

import java.util.SequencedSet;
import java.util.TreeSet;

/** A share of the cores, with its task sets in the order in which they are due. */
final class Pool {
    final String name;
    final Policy.PoolRules rules;
    /** Exactly its sets that want cores and are not sitting out the current round. */
    final SequencedSet<TaskSet> due;

    int openSets;
    int active;
    long lastLaunch = -1;

    Pool(String name, Policy.PoolRules rules) {
        this.name = name;
        this.rules = rules;
        this.due = new TreeSet<>(
                switch (rules.order()) {
                    case FIFO -> Pool::firstComeFirst;
                    case FAIR -> Pool::leastServedFirst;
                });
    }

    private static int firstComeFirst(TaskSet left, TaskSet right) {
        return left.job != right.job
                ? Integer.compare(left.job, right.job)
                : Integer.compare(left.stage.plan.id(), right.stage.plan.id());
    }

    // Taking turns on a tie is what lets a short job overtake when there are fewer cores than jobs.
    private static int leastServedFirst(TaskSet left, TaskSet right) {
        if (left.active != right.active) {
            return Integer.compare(left.active, right.active);
        }
        return left.lastLaunch != right.lastLaunch
                ? Long.compare(left.lastLaunch, right.lastLaunch)
                : firstComeFirst(left, right);
    }
}
