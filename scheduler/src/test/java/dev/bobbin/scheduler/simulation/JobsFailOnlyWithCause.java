package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.FailJob;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Policy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A task has failed only as often as it threw or was on an executor that ended by the application's fault. */
final class JobsFailOnlyWithCause implements Invariant {
    private static final Pattern EXHAUSTED = Pattern.compile("Task (\\d+) of stage (\\d+) \\S+ failed");

    private final Scenario scenario;
    private final Outstanding outstanding;
    private final Map<List<Integer>, Integer> chargeable = new HashMap<>();
    private final Map<Integer, List<Launch>> lostWith = new HashMap<>();
    private boolean anyUnreadable;
    private boolean anyThrown;

    JobsFailOnlyWithCause(Scenario scenario, Outstanding outstanding) {
        this.scenario = scenario;
        this.outstanding = outstanding;
    }

    @Override
    public void told(Event event) {
        switch (event) {
            case TaskFailed failure
            when outstanding.attempts.containsKey(failure.task()) -> {
                anyThrown = true;
                charge(outstanding.attempts.get(failure.task()), 1);
            }
            case FetchFailed _ -> anyUnreadable = true;
            case ExecutorDisconnected(int executor) -> lose(executor);
            case ExecutorEnded ended -> {
                lose(ended.executor());
                if (ended.fault() == Fault.CLUSTER) {
                    lostWith.get(ended.executor()).forEach(launch -> charge(launch, -1));
                }
            }
            default -> {}
        }
    }

    @Override
    public void commanded(Command command) {
        if (command instanceof FailJob failed) {
            var message = failed.failure().message();
            var exhausted = EXHAUSTED.matcher(message);
            boolean justified;
            if (exhausted.lookingAt()) {
                var task = List.of(Integer.valueOf(exhausted.group(2)), Integer.valueOf(exhausted.group(1)));
                justified =
                        chargeable.getOrDefault(task, 0) >= scenario.policy().maxTaskFailures()
                                && !message.endsWith("CLUSTER");
            } else if (message.contains("nowhere left")) {
                justified = anyThrown && scenario.policy().exclusion().strictness() != Policy.Strictness.OFF;
            } else if (message.contains("could not be read")) {
                justified = anyUnreadable && scenario.hazards().damagedInput() > 0;
            } else if (message.contains("had to start again")) {
                justified = !scenario.hazards().equals(Scenario.Hazards.NONE);
            } else {
                justified = message.contains("came out differently")
                        && !scenario.jobs().get(failed.job()).submission().revocable();
            }
            Invariant.require(justified, "a job fails only with cause", message);
        }
    }

    private void lose(int executor) {
        if (!lostWith.containsKey(executor)) {
            lostWith.put(
                    executor,
                    outstanding.attempts.values().stream()
                            .filter(launch -> launch.executor() == executor)
                            .toList());
            lostWith.get(executor).forEach(launch -> charge(launch, 1));
        }
    }

    private void charge(Launch launch, int amount) {
        chargeable.merge(List.of(launch.stage(), launch.partition()), amount, Integer::sum);
    }
}
