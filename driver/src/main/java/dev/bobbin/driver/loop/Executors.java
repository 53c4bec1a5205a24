package dev.bobbin.driver.loop;

import static java.util.Objects.requireNonNull;

import dev.bobbin.ExecutorStatus;
import dev.bobbin.common.protocol.ToDriver.Hello;
import dev.bobbin.common.protocol.ToExecutor;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.driver.backend.Backend;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** The registered executors, and what this turn of the event loop has for each. */
final class Executors {
    private final Backend backend;
    private final Map<Integer, Peer> peers = new HashMap<>();
    private final SortedMap<Integer, ExecutorStatus> statuses = new TreeMap<>();
    private final List<ToExecutor> announced = new ArrayList<>();
    private final SequencedMap<Integer, List<ToExecutor>> batches = new LinkedHashMap<>();

    Executors(Backend backend) {
        this.backend = backend;
    }

    void add(Hello hello) {
        int executor = hello.executor();
        peers.put(executor, new Peer(executor, hello.host(), hello.blockPort()));
        statuses.put(executor, new ExecutorStatus(executor, hello.host(), hello.cores()));
        announced.forEach(message -> send(executor, message));
    }

    List<ExecutorStatus> statuses() {
        return List.copyOf(statuses.values());
    }

    void remove(int executor) {
        statuses.remove(executor);
        peers.remove(executor);
        batches.remove(executor);
    }

    boolean has(int executor) {
        return peers.containsKey(executor);
    }

    Peer peer(int executor) {
        return requireNonNull(peers.get(executor));
    }

    int count() {
        return peers.size();
    }

    /** Tells every executor, and every later one. */
    void announce(ToExecutor message) {
        announced.add(message);
        peers.keySet().forEach(executor -> send(executor, message));
    }

    void send(int executor, ToExecutor message) {
        batches.computeIfAbsent(executor, _ -> new ArrayList<>()).add(message);
    }

    void flush() {
        // Not clear(), which costs as much as the map was ever large.
        for (var batch = batches.pollFirstEntry(); batch != null; batch = batches.pollFirstEntry()) {
            backend.send(batch.getKey(), batch.getValue());
        }
    }
}
