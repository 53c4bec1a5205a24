package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.cluster.SupplyEvents;

/** To a driver: the calls of {@link SupplyEvents}. */
public sealed interface FromMaster {
    record Ended(ExecutorExit exit) implements FromMaster {}

    record Notice(String message) implements FromMaster {}

    record SupplyFailed(String reason) implements FromMaster {}
}
