package dev.bobbin.scheduler;

import static dev.bobbin.scheduler.Fixture.WAIT;
import static dev.bobbin.scheduler.Fixture.executor;
import static dev.bobbin.scheduler.Fixture.job;
import static dev.bobbin.scheduler.Fixture.stage;
import static dev.bobbin.scheduler.Fixture.stageReading;
import static dev.bobbin.scheduler.Fixture.success;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.Recall;
import dev.bobbin.scheduler.Command.RequestExecutors;
import dev.bobbin.scheduler.Event.TaskSucceeded;
import dev.bobbin.scheduler.Event.TasksRecalled;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final long LARGE = 10_000_000_000L;

    private final Fixture scheduler = new Fixture();

    @Test
    void tasksGoRoundTheExecutorsBeforeAnyGetsASecond() {
        var launches =
                scheduler.tell(executor(1, "a1", 4), executor(2, "a2", 4), executor(3, "a3", 4), job(stage(0, 6)));

        assertThat(launches).extracting(Launch::partition).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(launches).extracting(Launch::executor).containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
    }

    @Test
    void offersAreShuffled() {
        var chosen = LongStream.range(0, 30)
                .mapToObj(seed -> new Fixture(rules -> rules.seed = seed)
                        .tell(executor(1, "a1", 1), executor(2, "a2", 1), executor(3, "a3", 1), job(stage(0, 1)))
                        .getFirst()
                        .executor());

        assertThat(chosen).contains(1, 2, 3);
    }

    @Test
    void aTaskTakesAsManyCoresAsItNeeds() {
        assertThat(new Fixture(rules -> rules.taskCpus = 2).tell(executor(1, "a1", 5), job(stage(0, 9))))
                .hasSize(2);
    }

    @Test
    void eachExecutorGetsTheTaskThatIsNearestToIt() {
        var cached = new Preference(List.of(3), List.of("a1"), List.of("a"), LARGE);
        var launches = scheduler.tell(
                executor(1, "a1", 1),
                executor(2, "b1", 1),
                executor(3, "a1", 1),
                executor(4, "c1", 1),
                executor(5, "d1", 1),
                job(stageReading(0, on("c2", LARGE), Preference.NONE, on("b1", LARGE), on("a1", LARGE), cached)));

        assertThat(launches)
                .extracting(Launch::partition, Launch::executor)
                .contains(tuple(4, 3), tuple(3, 1), tuple(2, 2));
        assertThat(launches.get(3).partition()).isEqualTo(1);
    }

    @Test
    void aTaskWaitsAtEachLevelThatItCouldReach() {
        var cached = new Preference(List.of(1), List.of("a1"), List.of("a"), LARGE);
        scheduler.tell(executor(1, "a1", 1), job(stage(0, 1)));
        assertThat(scheduler.tell(
                        executor(2, "a1", 1),
                        executor(3, "a2", 1),
                        executor(4, "b1", 1),
                        job(stageReading(1, cached, cached, cached))))
                .isEmpty();

        assertThat(scheduler.pass(WAIT.minusMillis(1))).isEmpty();
        assertThat(scheduler.pass(Duration.ofMillis(1)))
                .extracting(Launch::executor)
                .containsExactly(2);
        assertThat(scheduler.pass(WAIT)).extracting(Launch::executor).containsExactly(3);
        assertThat(scheduler.pass(WAIT)).extracting(Launch::executor).containsExactly(4);
    }

    @Test
    void aTaskWaitsNoLongerThanMovingItsInputWouldTake() {
        scheduler.tell(executor(1, "a1", 1), job(stage(0, 1)));
        scheduler.tell(executor(2, "b1", 2), job(stageReading(1, on("a1", LARGE), on("a1", 5_000_000))));

        assertThat(scheduler.pass(Duration.ofMillis(49))).isEmpty();
        assertThat(scheduler.pass(Duration.ofMillis(1)))
                .extracting(Launch::partition)
                .containsExactly(1);
    }

    @Test
    void aTaskDoesNotWaitForAHostThatHasNoExecutor() {
        assertThat(scheduler.tell(executor(1, "b1", 1), job(stageReading(0, on("a1", LARGE)))))
                .hasSize(1);
    }

    @Test
    void containersAreAskedForWhereWaitingTasksHaveTheirInput() {
        var waiting = new Fixture(rules -> rules.allocation = Policy.Allocation.fixed(2, 1));
        waiting.tell(job(stageReading(0, on("a1", 1), on("a1", 1), on("b1", 1))));

        assertThat(waiting.take(RequestExecutors.class))
                .containsExactly(new RequestExecutors(2, Map.of("a1", 2, "b1", 1), Set.of()));
    }

    @Test
    void underFifoAnEarlierJobTakesEveryCore() {
        assertThat(scheduler.tell(job(stage(0, 9)), job(stage(1, 9)), executor(1, "a1", 4)))
                .extracting(Launch::stage)
                .containsOnly(0);
    }

    @Test
    void underFairOneRoundIsSharedEvenWithoutPools() {
        var launches = fair().tell(job(stage(0, 9)), job(stage(1, 9)), executor(1, "a1", 4));

        assertThat(launches).extracting(Launch::stage).containsExactly(0, 1, 0, 1);
    }

    @Test
    void underFairAShortJobOvertakesALongOneOnASingleCore() {
        var fair = fair();
        var first = fair.tell(executor(1, "a1", 1), job(stage(0, 1000))).getFirst();

        assertThat(fair.tell(job(stage(1, 1)), success(first)))
                .extracting(Launch::stage)
                .containsExactly(1);
    }

    @Test
    void queuedTasksAreRecalledWhenAnotherJobIsDueAndMoveOnlyOnceThatIsConfirmed() {
        var fair = fair();
        var first = fair.tell(executor(1, "a1", 1), job(stage(0, 1000))).getFirst();
        var next = fair.tell(new TaskSucceeded(first.task(), 1000, 0, new byte[0]));
        assertThat(next).hasSize(2);

        assertThat(fair.tell(job(stage(1, 1)))).isEmpty();
        assertThat(fair.take(Recall.class)).containsExactly(new Recall(1, 1));

        var after = fair.tell(
                new TasksRecalled(1, new long[] {next.getLast().task()}),
                success(next.getFirst()),
                executor(2, "a1", 1));
        assertThat(after)
                .extracting(Launch::stage, Launch::partition, Launch::attempt)
                .containsExactly(tuple(1, 0, 0), tuple(0, 2, 0));
    }

    private static Fixture fair() {
        return new Fixture(rules -> rules.sharing = new Policy.Sharing(Policy.Order.FAIR, Map.of()));
    }

    private static Preference on(String host, long bytes) {
        return new Preference(List.of(), List.of(host), List.of(host.substring(0, 1)), bytes);
    }
}
