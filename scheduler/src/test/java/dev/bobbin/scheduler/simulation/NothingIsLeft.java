package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.RequestExecutors;

/** In the end no executor has a task, a stage or an output, and dynamic allocation has given them all back. */
record NothingIsLeft(Simulation world) implements Invariant {
    @Override
    public void commanded(Command command) {
        if (command instanceof RequestExecutors request) {
            var limits = world.scenario.policy().allocation();
            Invariant.require(
                    request.target() >= limits.min() && request.target() <= limits.max(),
                    "the target keeps to its limits",
                    request);
        }
    }

    @Override
    public void settled() {
        for (var executor : world.executors.values()) {
            Invariant.require(executor.load() == 0, "every task ends", executor.id);
            Invariant.require(
                    executor.definedStages.isEmpty(), "stages are forgotten", executor.definedStages.keySet());
            Invariant.require(executor.outputs.isEmpty(), "outputs are deleted", executor.outputs);
        }
        Invariant.require(
                world.executors.size() <= world.scenario.policy().allocation().min(),
                "idle executors are given back",
                world.executors.keySet());
    }
}
