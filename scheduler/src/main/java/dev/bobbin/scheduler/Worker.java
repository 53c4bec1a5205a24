package dev.bobbin.scheduler;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A registered executor. */
final class Worker {
    final int id;
    final String host;
    final String rack;
    final int slots;

    // The executor starts tasks in launch order, so the oldest `slots` unfinished ones are those that run.
    final Deque<Attempt> running = new ArrayDeque<>(1);
    final Deque<Attempt> queued = new ArrayDeque<>(1);
    /** Exactly the stages that have current output here. */
    final Set<Stage> outputs = new LinkedHashSet<>();

    boolean alive = true;
    /** Alive and not excluded. */
    boolean usable;
    /** Whether it is in {@link WorkerOffers}. */
    boolean offered;

    /** Whether it is among the changed ones in {@link QueueAhead}. */
    boolean changed;

    boolean recalling;
    boolean holdsCache;
    long idleSince;
    long successes;

    Worker(int id, String host, String rack, int slots, long now) {
        this.id = id;
        this.host = host;
        this.rack = rack;
        this.slots = slots;
        this.idleSince = now;
    }

    boolean hasFreeSlot() {
        return running.size() < slots;
    }

    void add(Attempt attempt, long now) {
        if (hasFreeSlot()) {
            start(attempt, now);
        } else {
            queued.add(attempt);
        }
    }

    void remove(Attempt attempt, long now) {
        if (queued.peekLast() == attempt) {
            // Recalls and kills take the latest first, so this spares them a search.
            queued.removeLast();
        } else if (!running.remove(attempt)) {
            queued.remove(attempt);
        } else if (!queued.isEmpty()) {
            start(queued.removeFirst(), now);
        } else if (running.isEmpty()) {
            idleSince = now;
        }
    }

    List<Attempt> attempts() {
        return Stream.concat(running.stream(), queued.stream()).toList();
    }

    boolean holdsOutputOfRunningJob() {
        return outputs.stream().anyMatch(Stage::servesRunningJob);
    }

    private void start(Attempt attempt, long now) {
        attempt.startedAt = now;
        running.add(attempt);
    }

    @Override
    public String toString() {
        return "executor " + id + " on " + host;
    }
}
