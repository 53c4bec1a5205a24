package dev.bobbin.scheduler;

import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Delay scheduling. A set starts its clock when it first turns a free core down, and never resets it. A task goes to a
 * worse level once that clock has passed the waits of all better levels that it could reach, or the time that moving
 * its input would take, whichever is less.
 */
final class LocalityQueues {
    static final int NONE = -1;

    /** In place of the time: refusing a place in a queue wastes nothing, so it does not start the clock. */
    private static final long NO_CORE_IS_IDLE = -1;
    // 100 MB/s, about what one reader gets from a remote disk.
    private static final long NANOS_TO_MOVE_A_BYTE = 10;
    private static final List<Locality> ALL_LEVELS = List.of(Locality.values());
    private static final List<Locality> NO_PREF_ONLY = List.of(Locality.NO_PREF);

    private final List<Preference> preferences;
    private final Policy.LocalityWaits waits;
    private final Roster roster;

    // The bit sets are the truth. A task taken from one queue stays in the others until it comes to their head.
    private final BitSet indifferent = new BitSet();
    private final BitSet choosy = new BitSet();
    private final Map<Integer, Queue<Integer>> byExecutor = new HashMap<>();
    private final Map<String, Queue<Integer>> byHost = new HashMap<>();
    private final Map<String, Queue<Integer>> byRack = new HashMap<>();
    private final Queue<Integer> anywhere = smallestFirst();
    private int lowestIndifferent;
    private int size;

    private long clockStart = Outbox.NEVER;
    private long deadline = Outbox.NEVER;

    LocalityQueues(List<Preference> preferences, Policy.LocalityWaits waits, Roster roster) {
        this.preferences = preferences;
        this.waits = waits;
        this.roster = roster;
    }

    int size() {
        return size;
    }

    List<Locality> levels() {
        return preferences.isEmpty() ? NO_PREF_ONLY : ALL_LEVELS;
    }

    void add(int partition) {
        size++;
        var preference = preferences.isEmpty() ? Preference.NONE : preferences.get(partition);
        if (preference.isEmpty()) {
            indifferent.set(partition);
            lowestIndifferent = Math.min(lowestIndifferent, partition);
            return;
        }
        choosy.set(partition);
        for (int executor : preference.executors()) {
            byExecutor.computeIfAbsent(executor, _ -> new PriorityQueue<>()).add(partition);
        }
        for (String host : preference.hosts()) {
            byHost.computeIfAbsent(host, _ -> smallestFirst()).add(partition);
        }
        for (String rack : preference.racks()) {
            byRack.computeIfAbsent(rack, _ -> smallestFirst()).add(partition);
        }
        anywhere.add(partition);
    }

    int take(Worker worker, Locality level, long now) {
        return switch (level) {
            case PROCESS_LOCAL -> takeHead(byExecutor.get(worker.id), level, now);
            case NODE_LOCAL -> takeHead(byHost.get(worker.host), level, now);
            case NO_PREF -> takeIndifferent();
            case RACK_LOCAL -> takeHead(byRack.get(worker.rack), level, now);
            case ANY -> takeHead(anywhere, level, now);
        };
    }

    /** Takes a task that loses nothing by going to this worker. */
    int takeWithoutSettling(Worker worker) {
        for (var level : levels()) {
            int partition = take(worker, level, NO_CORE_IS_IDLE);
            if (partition != NONE) {
                return partition;
            }
        }
        return NONE;
    }

    /** When the soonest wait that turned a core down since the last call ends. */
    long takeDeadline() {
        long soonest = deadline;
        deadline = Outbox.NEVER;
        return soonest;
    }

    void countWaitingByHost(Map<String, Integer> counts) {
        choosy.stream()
                .mapToObj(preferences::get)
                .flatMap(preference -> preference.hosts().stream())
                .forEach(host -> counts.merge(host, 1, Integer::sum));
    }

    private int takeIndifferent() {
        int partition = indifferent.nextSetBit(lowestIndifferent);
        if (partition != NONE) {
            indifferent.clear(partition);
            lowestIndifferent = partition;
            size--;
        }
        return partition;
    }

    private int takeHead(@Nullable Queue<Integer> queue, Locality level, long now) {
        if (queue == null) {
            return NONE;
        }
        while (!queue.isEmpty() && !choosy.get(queue.element())) {
            queue.remove();
        }
        if (queue.isEmpty() || mustWait(preferences.get(queue.element()), level, now)) {
            return NONE;
        }
        int partition = queue.remove();
        choosy.clear(partition);
        size--;
        return partition;
    }

    private boolean mustWait(Preference preference, Locality level, long now) {
        var wait = Duration.ZERO;
        if (level != Locality.PROCESS_LOCAL && preference.executors().stream().anyMatch(roster::isUsable)) {
            wait = wait.plus(waits.process());
        }
        if (level.compareTo(Locality.NODE_LOCAL) > 0
                && preference.hosts().stream().anyMatch(roster::hasUsableOnHost)) {
            wait = wait.plus(waits.node());
        }
        if (level == Locality.ANY && preference.racks().stream().anyMatch(roster::hasUsableInRack)) {
            wait = wait.plus(waits.rack());
        }
        long waitNanos = Math.min(wait.toNanos(), preference.inputBytes() * NANOS_TO_MOVE_A_BYTE);
        if (waitNanos == 0 || now == NO_CORE_IS_IDLE) {
            return waitNanos > 0;
        }
        clockStart = Math.min(clockStart, now);
        if (now >= clockStart + waitNanos) {
            return false;
        }
        deadline = Math.min(deadline, clockStart + waitNanos);
        return true;
    }

    /** The head then has the shortest wait, so it holds up no task that could already go. */
    private Queue<Integer> smallestFirst() {
        return new PriorityQueue<>(1, (left, right) -> {
            int bySize = Long.compare(
                    preferences.get(left).inputBytes(), preferences.get(right).inputBytes());
            return bySize != 0 ? bySize : Integer.compare(left, right);
        });
    }
}
