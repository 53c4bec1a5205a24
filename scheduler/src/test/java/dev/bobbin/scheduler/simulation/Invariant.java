package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Event;

/** A rule that watches a simulation, and throws {@link AssertionError} when it is broken. */
interface Invariant {
    /** The scheduler is about to be told this. */
    default void told(Event event) {}

    default void commanded(Command command) {}

    /** What really happens on an executor, which the scheduler learns only later. */
    default void started(SimulatedExecutor executor, Launch task) {}

    /** Everything has ended, and the cluster has had time to settle. */
    default void settled() {}

    static void require(boolean holds, String rule, Object culprit) {
        if (!holds) {
            throw new AssertionError(rule + ": " + culprit);
        }
    }
}
