package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.AnswerCommit;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import java.util.HashSet;
import java.util.Set;

/**
 * A task gets a free core, or else queues, which it may only if its stage has shown short tasks. No
 * partition runs twice at once except by speculation, and only one attempt at a time may commit it.
 */
final class NoOversubscription implements Invariant {
    private final Scenario scenario;
    private final Outstanding outstanding;
    private final Set<Integer> stagesWithShortTasks = new HashSet<>();
    private final Set<Long> committers = new HashSet<>();

    NoOversubscription(Scenario scenario, Outstanding outstanding) {
        this.scenario = scenario;
        this.outstanding = outstanding;
    }

    @Override
    public void told(Event event) {
        if (event instanceof TaskSucceeded success
                && outstanding.attempts.containsKey(success.task())
                && success.runNanos() <= 10 * Scenario.MILLISECOND) {
            stagesWithShortTasks.add(outstanding.attempts.get(success.task()).stage());
        }
    }

    @Override
    public void commanded(Command command) {
        if (command instanceof Launch launch) {
            Invariant.require(
                    outstanding.liveExecutors.contains(launch.executor()),
                    "a lost or dismissed executor gets no task",
                    launch);
            long there = outstanding.attempts.values().stream()
                    .filter(other -> other.executor() == launch.executor())
                    .count();
            boolean coreIsFree = (there + 1) * scenario.policy().taskCpus()
                    <= scenario.policy().allocation().executorCores();
            Invariant.require(
                    coreIsFree || stagesWithShortTasks.contains(launch.stage()), "only short tasks queue", launch);
            int allowed = scenario.policy().speculation().isPresent() && coreIsFree ? 1 : 0;
            Invariant.require(
                    outstanding.liveTwinsOf(launch).count() <= allowed, "a partition runs once at a time", launch);
        } else if (command instanceof AnswerCommit answer && answer.granted()) {
            var rivals = outstanding.liveTwinsOf(outstanding.attempts.get(answer.task()));
            Invariant.require(
                    rivals.noneMatch(rival -> committers.contains(rival.task())), "one attempt may commit", answer);
            committers.add(answer.task());
        }
    }
}
