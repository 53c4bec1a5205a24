package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.Dismiss;
import dev.bobbin.scheduler.Command.Kill;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskKilled;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The attempts that the scheduler has launched and not yet heard the end of, for the rules that need them. */
final class Outstanding implements Invariant {
    final Map<Long, Launch> attempts = new HashMap<>();
    final Set<Long> killed = new HashSet<>();
    final Set<Integer> liveExecutors = new HashSet<>();

    @Override
    public void told(Event event) {
        switch (event) {
            case ExecutorAdded added -> liveExecutors.add(added.executor());
            case ExecutorDisconnected(int executor) -> lose(executor);
            case ExecutorEnded ended -> lose(ended.executor());
            case TaskSucceeded success -> attempts.remove(success.task());
            case TaskFailed failure -> attempts.remove(failure.task());
            case FetchFailed failure -> attempts.remove(failure.task());
            case TaskKilled(long task) -> attempts.remove(task);
            case TasksRecalled recalled -> Arrays.stream(recalled.tasks()).forEach(attempts::remove);
            default -> {}
        }
    }

    @Override
    public void commanded(Command command) {
        switch (command) {
            case Launch launch -> attempts.put(launch.task(), launch);
            case Kill kill -> killed.add(kill.task());
            case Dismiss dismissal -> lose(dismissal.executor());
            default -> {}
        }
    }

    Stream<Launch> liveTwinsOf(Launch launch) {
        return attempts.values().stream()
                .filter(other -> other.stage() == launch.stage() && other.partition() == launch.partition())
                .filter(other -> other.task() != launch.task() && !killed.contains(other.task()));
    }

    private void lose(int executor) {
        liveExecutors.remove(executor);
        attempts.values().removeIf(launch -> launch.executor() == executor);
    }
}
