package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.executor.ExecutorLaunch;

/** From a driver: the calls of {@link ExecutorSupply}, after one {@link OpenPool}. */
public sealed interface ToMaster {
    record OpenPool(ExecutorLaunch launch) implements ToMaster {}

    record Request(Demand demand) implements ToMaster {}

    record Release(int executor) implements ToMaster {}

    record ClosePool() implements ToMaster {}

    /** In client mode, how the program ended. */
    record Finish(Outcome outcome) implements ToMaster {}
}
