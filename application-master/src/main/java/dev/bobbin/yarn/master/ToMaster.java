package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.executor.ExecutorLaunch;

/** From a driver: the calls of {@link ExecutorSupply}, after one {@link OpenPool}. */
public sealed interface ToMaster {
    record OpenPool(ExecutorLaunch launch) implements ToMaster {}

    record Request(Demand demand) implements ToMaster {}

    record Release(int executor) implements ToMaster {}

    record ClosePool() implements ToMaster {}

    /** For the containers that it starts from now on, and for itself. */
    record ReplaceTokens(byte[] tokens) implements ToMaster {}

    /** In client mode, how the program ended. */
    record Finish(Outcome outcome) implements ToMaster {}
}
