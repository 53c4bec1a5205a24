package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Command.ShuffleLocations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tasks of one stage. A partition that is not done is pending, has a live attempt, or awaits a verdict. */
final class TaskSet {
    enum State {
        RUNNABLE,
        /** Some of its input is being recomputed. Attempts under way carry on. */
        PAUSED,
        /** Final. */
        CLOSED
    }

    final Stage stage;
    final int job;
    final Pool pool;
    final PendingTasks pending;
    final Runtimes runtimes = new Runtimes();
    /** The executors that were sent the stage, and those among them that have its current inputs. */
    final Set<Worker> workers = new LinkedHashSet<>();

    final Set<Worker> upToDate = new HashSet<>();
    /** One entry for each time that the set was paused by unreadable input, naming the source. */
    final List<Integer> unreadableSources = new ArrayList<>();
    /** Which attempt may commit each partition. */
    final Map<Integer, Attempt> committers = new HashMap<>();

    State state = State.PAUSED;
    List<ShuffleLocations> inputs = List.of();
    /** Launched attempts that have not ended. Changed only through {@link Pools}, whose order depends on it. */
    int active;

    long lastLaunch = -1;
    boolean everCommitted;
    long strandedSince = Outbox.NEVER;

    TaskSet(Stage stage, Pool pool, PendingTasks pending) {
        this.stage = stage;
        this.job = stage.job.id();
        this.pool = pool;
        this.pending = pending;
    }

    boolean wantsCores() {
        return state == State.RUNNABLE && !pending.isEmpty();
    }

    List<Attempt> liveAttempts() {
        if (active == 0) {
            return List.of();
        }
        return workers.stream()
                .flatMap(worker -> worker.attempts().stream())
                .filter(attempt -> attempt.set == this && !attempt.killed)
                .toList();
    }
}
