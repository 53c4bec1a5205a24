package dev.bobbin.scheduler;

import static java.util.stream.Collectors.joining;

import dev.bobbin.scheduler.Command.Warn;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shuts out executors and hosts that keep failing. The only evidence accepted is a task that failed there and then
 * succeeded elsewhere, so a fault in the program never excludes anything.
 */
final class Exclusions {
    private static final int TASKS_TO_EXCLUDE_EXECUTOR = 2;
    private static final int EXECUTORS_TO_EXCLUDE_HOST = 2;

    private final Policy.Exclusion rules;
    private final Roster roster;
    private final Outbox outbox;
    /** For each executor, the tasks that have failed on it since its last success and then succeeded elsewhere. */
    private final Map<Worker, Integer> strikes = new HashMap<>();
    // When each exclusion ends, soonest first. An executor's outlives it, as evidence against its host.
    private final SequencedMap<Worker, Long> executors = new LinkedHashMap<>();
    private final SequencedMap<String, Long> hosts = new LinkedHashMap<>();

    Exclusions(Policy.Exclusion rules, Roster roster, Outbox outbox) {
        this.rules = rules;
        this.roster = roster;
        this.outbox = outbox;
    }

    void succeeded(Attempt attempt) {
        var worker = attempt.worker;
        worker.successes++;
        if (!strikes.isEmpty()) {
            strikes.remove(worker);
        }
        var history = attempt.set.stage.historyIfAny(attempt.partition);
        if (history == null || rules.strictness() == Policy.Strictness.OFF) {
            return;
        }
        history.failureSites.stream()
                .filter(site -> site.worker().usable && site.worker().successes == site.successes())
                .map(TaskHistory.FailureSite::worker)
                .distinct()
                .toList()
                .forEach(suspect -> strike(suspect, worker, history.lastFailure));
    }

    void expire() {
        long now = outbox.now();
        strikes.keySet().removeIf(worker -> !worker.alive);
        boolean executorExpired = executors.values().removeIf(end -> end <= now);
        if (hosts.values().removeIf(end -> end <= now) || executorExpired) {
            apply();
        }
    }

    boolean coversHost(String host) {
        return hosts.containsKey(host);
    }

    Set<String> hosts() {
        return Set.copyOf(hosts.keySet());
    }

    boolean leaveNoExecutor() {
        return roster.usableSlots() == 0 && !(hosts.isEmpty() && roster.all().isEmpty());
    }

    private void strike(Worker suspect, Worker witness, String failure) {
        if (strikes.merge(suspect, 1, Integer::sum) < TASKS_TO_EXCLUDE_EXECUTOR) {
            return;
        }
        strikes.remove(suspect);
        long end = outbox.now() + rules.timeout().toNanos();
        executors.put(suspect, end);
        long excludedOnHost = executors.keySet().stream()
                .filter(worker -> worker.host.equals(suspect.host))
                .count();
        boolean wholeHost = excludedOnHost >= EXECUTORS_TO_EXCLUDE_HOST && !witness.host.equals(suspect.host);
        if (wholeHost) {
            hosts.put(suspect.host, end);
        }
        outbox.send(new Warn("Excluding %s, where tasks fail that succeed elsewhere: %s"
                .formatted(wholeHost ? "host " + suspect.host : suspect, failure)));
        apply();
    }

    private void apply() {
        roster.all()
                .forEach(
                        worker -> roster.setUsable(worker, !executors.containsKey(worker) && !coversHost(worker.host)));
    }

    @Override
    public String toString() {
        var names = Stream.concat(
                hosts.keySet().stream().map(host -> "host " + host),
                executors.keySet().stream().map(Worker::toString));
        return "repeated failures exclude " + names.collect(joining(", ")) + ", and no other executor has arrived";
    }
}
