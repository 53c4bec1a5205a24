package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Event.ExecutorAdded;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live executors. */
final class Roster {
    final WorkerOffers offers;

    private final int taskCpus;
    private final Map<Integer, Worker> workers = new LinkedHashMap<>();
    // How many usable workers each place has. A place without any is absent.
    private final Map<String, Integer> usableByHost = new HashMap<>();
    private final Map<String, Integer> usableByRack = new HashMap<>();
    private int usableSlots;

    Roster(int taskCpus, RandomGenerator random) {
        this.taskCpus = taskCpus;
        this.offers = new WorkerOffers(random);
    }

    void add(ExecutorAdded added, boolean usable, long now) {
        var worker = new Worker(added.executor(), added.host(), added.rack(), added.cores() / taskCpus, now);
        workers.put(worker.id, worker);
        setUsable(worker, usable);
    }

    void remove(Worker worker) {
        setUsable(worker, false);
        worker.alive = false;
        workers.remove(worker.id);
    }

    void setUsable(Worker worker, boolean usable) {
        if (worker.usable == usable) {
            return;
        }
        worker.usable = usable;
        int change = usable ? 1 : -1;
        usableByHost.merge(worker.host, change, Roster::sumOrAbsent);
        usableByRack.merge(worker.rack, change, Roster::sumOrAbsent);
        usableSlots += change * worker.slots;
        if (usable) {
            offers.offer(worker);
        } else {
            offers.withdraw(worker);
        }
    }

    @Nullable
    Worker find(int executor) {
        return workers.get(executor);
    }

    Collection<Worker> all() {
        return workers.values();
    }

    Stream<Worker> usable() {
        return workers.values().stream().filter(worker -> worker.usable);
    }

    boolean isUsable(int executor) {
        var worker = workers.get(executor);
        return worker != null && worker.usable;
    }

    boolean hasUsableOnHost(String host) {
        return usableByHost.containsKey(host);
    }

    boolean hasUsableInRack(String rack) {
        return usableByRack.containsKey(rack);
    }

    int usableHosts() {
        return usableByHost.size();
    }

    int usableSlots() {
        return usableSlots;
    }

    private static @Nullable Integer sumOrAbsent(int count, int change) {
        return count + change == 0 ? null : count + change;
    }
}
