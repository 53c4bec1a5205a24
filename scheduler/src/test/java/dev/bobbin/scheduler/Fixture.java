package dev.bobbin.scheduler;

import dev.bobbin.scheduler.Command.FailJob;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Event.ExecutorAdded;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Event.TaskFailed;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The scheduler under a test's control: a clock that only the test moves, and an outbox that it reads. */
final class Fixture {
    static final Duration WAIT = Duration.ofSeconds(3);

    /** A policy that a test changes before it starts the scheduler. */
    static final class Rules {
        int taskCpus = 1;
        int maxTaskFailures = 4;
        Policy.Sharing sharing = new Policy.Sharing(Policy.Order.FIFO, Map.of());
        Policy.Strictness strictness = Policy.Strictness.LENIENT;
        Optional<Policy.Speculation> speculation = Optional.empty();
        Policy.Allocation allocation = Policy.Allocation.fixed(0, 1);
        long seed = 1;
    }

    private final List<Command> outbox = new ArrayList<>();
    private final Scheduler scheduler;
    private long now;

    Fixture() {
        this(_ -> {});
    }

    Fixture(Consumer<Rules> changes) {
        var rules = new Rules();
        changes.accept(rules);
        var policy = new Policy(
                rules.taskCpus,
                rules.maxTaskFailures,
                4,
                Duration.ofSeconds(10),
                rules.sharing,
                new Policy.LocalityWaits(WAIT, WAIT, WAIT),
                new Policy.Exclusion(rules.strictness, Duration.ofHours(1), Duration.ofMinutes(2)),
                rules.speculation,
                rules.allocation);
        scheduler = new Scheduler(policy, rules.seed, () -> now, outbox::add);
    }

    static StagePlan stage(int id, int partitions, Integer... parents) {
        return new StagePlan(id, "test", partitions, List.of(parents), List::of);
    }

    static StagePlan stageReading(int id, Preference... inputs) {
        return new StagePlan(id, "test", inputs.length, List.of(), () -> List.of(inputs));
    }

    /** A host's rack is named by its first letter. */
    static ExecutorAdded executor(int id, String host, int cores) {
        return new ExecutorAdded(id, host, host.substring(0, 1), cores);
    }

    /** A job has the number of its last stage. */
    static JobSubmitted job(StagePlan... stages) {
        return new JobSubmitted(stages[stages.length - 1].id(), "default", List.of(stages), true);
    }

    static TaskSucceeded success(Launch launch) {
        return success(launch, 0);
    }

    static TaskSucceeded success(Launch launch, long checksum) {
        return new TaskSucceeded(launch.task(), Duration.ofSeconds(1).toNanos(), checksum, new byte[0]);
    }

    static TaskFailed failure(Launch launch) {
        return new TaskFailed(launch.task(), Failure.of("boom"), true);
    }

    /** One turn of the loop. Returns the tasks that it launched. */
    List<Launch> tell(Event... events) {
        for (var event : events) {
            scheduler.on(event);
        }
        scheduler.schedule();
        return take(Launch.class);
    }

    /** Turns the loop whenever it asks to be turned. Returns the tasks that it launched. */
    List<Launch> pass(Duration time) {
        long end = now + time.toNanos();
        while (now < end) {
            now = Math.min(end, now + scheduler.schedule());
        }
        return tell();
    }

    <C extends Command> List<C> take(Class<C> type) {
        var taken = outbox.stream().filter(type::isInstance).map(type::cast).toList();
        outbox.removeIf(type::isInstance);
        return taken;
    }

    List<String> failures() {
        return take(FailJob.class).stream()
                .map(failed -> failed.failure().message())
                .toList();
    }
}
