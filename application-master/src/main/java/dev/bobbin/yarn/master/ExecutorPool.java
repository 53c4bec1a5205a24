package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Threads;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.executor.ExecutorLaunch;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;

/** The executors of one driver. The driver's calls are posted to the negotiator's thread, which owns all else here. */
final class ExecutorPool implements ExecutorSupply {
    private static final Priority PRIORITY = Priority.newInstance(1);

    final long id;
    final ContainerLedger ledger;

    private final Shortage shortage;
    private final Map<String, NodeLogs> logs = new HashMap<>();

    private final Negotiator negotiator;
    private final ExecutorLaunch launch;
    private final SupplyEvents events;
    private final Map<ContainerLedger.Ask, ContainerRequest> requests = new HashMap<>();

    ExecutorPool(long id, Negotiator negotiator, ExecutorLaunch launch, SupplyEvents events) {
        this.id = id;
        this.ledger = new ContainerLedger(negotiator.numbering());
        this.shortage = new Shortage(launch, negotiator.settings());
        this.negotiator = negotiator;
        this.launch = launch;
        this.events = events;
    }

    @Override
    public void request(Demand demand) {
        negotiator.post(() -> ledger.setDemand(demand));
    }

    @Override
    public void release(int executor) {
        negotiator.post(() -> giveBack(id -> id == executor));
    }

    @Override
    public void close() {
        negotiator.post(() -> {
            ledger.setDemand(Demand.NONE);
            giveBack(_ -> true);
            updateAsks();
            negotiator.forget(this);
        });
    }

    void updateAsks() {
        var changes = ledger.balance();
        changes.withdrawn().forEach(this::withdraw);
        try {
            for (var ask : changes.added()) {
                var size = ContainerSize.ofExecutor(launch.heapMiB(), launch.overheadMiB(), launch.cores())
                        .within(negotiator.largestContainer());
                var label = negotiator.settings().find(YarnKeys.EXECUTOR_LABEL).orElse(null);
                // YARN takes a label only from a request that names no host.
                var hosts = ask.host().isEmpty() || label != null ? null : new String[] {ask.host()};
                var request = new ContainerRequest(size, hosts, null, PRIORITY, id, true, label);
                requests.put(ask, request);
                negotiator.resourceManager().addContainerRequest(request);
            }
        } catch (BobbinException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    void explainShortage(AllocateResponse response) {
        shortage.observe(
                        ledger.running(),
                        ledger.asked(),
                        response.getAvailableResources(),
                        response.getNumClusterNodes(),
                        System.nanoTime())
                .ifPresent(events::notice);
    }

    /** Starts an executor in the container, or returns false if it is surplus. */
    boolean accept(Container container) {
        var host = container.getNodeId().getHost();
        var ask = ledger.takeAsk(host);
        if (ask.isEmpty()) {
            return false;
        }
        withdraw(ask.get());
        var name = container.getId().toString();
        int executor = ledger.assign(name, host).id();
        var place = new NodeLogs(container.getNodeHttpAddress(), name);
        logs.put(name, place);
        negotiator.index().ifPresent(file -> ExecutorIndex.append(file, executor, place));
        negotiator
                .launcher()
                .start(
                        container,
                        rack -> launch.forExecutor(executor, host, rack),
                        failure -> negotiator.post(() -> {
                            negotiator.resourceManager().releaseAssignedContainer(container.getId());
                            completed(name, ContainerExitStatus.INVALID, YarnSetup.reasonOf(failure));
                        }));
        return true;
    }

    /** Returns whether the container was one of this pool's. */
    boolean completed(String container, int status, String diagnostics) {
        var ended = ledger.remove(container);
        var place = logs.remove(container);
        var exit = ended.map(executor -> ContainerExits.describe(executor.id(), executor.host(), status, diagnostics));
        if (exit.isPresent() && place != null && ContainerExits.isOverMemory(status)) {
            Threads.start("last-words", () -> events.ended(withStderr(exit.get(), place)));
        } else {
            exit.ifPresent(events::ended);
        }
        return ended.isPresent();
    }

    private ExecutorExit withStderr(ExecutorExit exit, NodeLogs place) {
        try {
            return new ExecutorExit(
                    exit.executor(),
                    exit.host(),
                    exit.ownFault(),
                    exit.reason() + ContainerExits.endOf(place.tail("stderr", negotiator.configuration())));
        } catch (IOException _) {
            return exit;
        }
    }

    private void fail(String reason) {
        ledger.setDemand(Demand.NONE);
        events.failed(reason);
    }

    private void withdraw(ContainerLedger.Ask ask) {
        Optional.ofNullable(requests.remove(ask)).ifPresent(negotiator.resourceManager()::removeContainerRequest);
    }

    private void giveBack(IntPredicate executors) {
        for (var container : ledger.containersOf(executors)) {
            ledger.remove(container);
            logs.remove(container);
            negotiator.resourceManager().releaseAssignedContainer(ContainerId.fromString(container));
        }
    }
}
