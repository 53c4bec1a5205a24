package dev.bobbin.yarn.master;

import dev.bobbin.BobbinException;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import dev.bobbin.executor.ExecutorLaunch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;

/** The executors of one driver. The driver's calls are posted to the negotiator's thread, which owns all else here. */
final class ExecutorPool implements ExecutorSupply {
    private static final Priority PRIORITY = Priority.newInstance(1);

    final long id;
    final ContainerLedger ledger = new ContainerLedger();

    private final Negotiator negotiator;
    private final ExecutorLaunch launch;
    private final SupplyEvents events;
    private final Map<ContainerLedger.Ask, ContainerRequest> requests = new HashMap<>();

    ExecutorPool(long id, Negotiator negotiator, ExecutorLaunch launch, SupplyEvents events) {
        this.id = id;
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
    public List<String> jarsOnExecutors() {
        return negotiator.image().jars();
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
                var hosts = ask.host().isEmpty() ? null : new String[] {ask.host()};
                var request = new ContainerRequest(size, hosts, null, PRIORITY, id);
                requests.put(ask, request);
                negotiator.resourceManager().addContainerRequest(request);
            }
        } catch (BobbinException e) {
            fail(String.valueOf(e.getMessage()));
        }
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
        ended.ifPresent(
                executor -> events.ended(ContainerExits.describe(executor.id(), executor.host(), status, diagnostics)));
        return ended.isPresent();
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
            negotiator.resourceManager().releaseAssignedContainer(ContainerId.fromString(container));
        }
    }
}
