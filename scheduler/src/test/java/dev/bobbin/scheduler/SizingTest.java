package dev.bobbin.scheduler;

import static dev.bobbin.scheduler.Fixture.executor;
import static dev.bobbin.scheduler.Fixture.job;
import static dev.bobbin.scheduler.Fixture.stage;
import static dev.bobbin.scheduler.Fixture.success;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.scheduler.Command.DeleteShuffle;
import dev.bobbin.scheduler.Command.Dismiss;
import dev.bobbin.scheduler.Command.RequestExecutors;
import dev.bobbin.scheduler.Event.ShuffleUnreachable;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SizingTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final Duration SHUFFLE = Duration.ofMinutes(10);
    private static final Duration CACHE = Duration.ofHours(1);

    private final Fixture scheduler = new Fixture(
            rules -> rules.allocation = new Policy.Allocation(0, 0, 20, 2, 1, SECOND, SECOND, IDLE, SHUFFLE, CACHE));

    @Test
    void theTargetGrowsEverFasterWithTheBacklogUpToTheNeed() {
        scheduler.tell(job(stage(0, 24)));
        scheduler.pass(SECOND.multipliedBy(10));

        assertThat(targets()).containsExactly(1, 3, 7, 12);
    }

    @Test
    void idleExecutorsAreGivenBackDownToZeroAndAskedForAgain() {
        scheduler.tell(
                success(scheduler.tell(executor(1, "a1", 2), job(stage(0, 1))).getFirst()));
        scheduler.pass(IDLE.minus(SECOND));
        assertThat(scheduler.take(Dismiss.class)).isEmpty();

        scheduler.pass(SECOND.multipliedBy(2));
        assertThat(scheduler.take(Dismiss.class)).hasSize(1);
        assertThat(targets()).containsExactly(1, 0);

        scheduler.tell(job(stage(1, 1)));
        scheduler.pass(Duration.ofMillis(100));
        assertThat(targets()).containsExactly(1);
    }

    @Test
    void anExecutorWithReachableShuffleOutputStaysUpToATimeout() {
        runJobWithShuffle();
        scheduler.pass(SHUFFLE.minus(SECOND));
        assertThat(scheduler.take(Dismiss.class)).isEmpty();

        scheduler.pass(SECOND.multipliedBy(2));
        assertThat(scheduler.take(Dismiss.class)).hasSize(1);
    }

    @Test
    void anExecutorWithCachedPartitionsStaysUpToItsOwnTimeout() {
        scheduler.tell(
                success(scheduler.tell(executor(1, "a1", 2), job(stage(0, 1))).getFirst()),
                new Event.CacheHeld(1, true));
        scheduler.pass(CACHE.minus(SECOND));
        assertThat(scheduler.take(Dismiss.class)).isEmpty();

        scheduler.pass(SECOND.multipliedBy(2));
        assertThat(scheduler.take(Dismiss.class)).hasSize(1);
    }

    @Test
    void unreachableShuffleOutputIsDeletedAndHoldsNoExecutor() {
        runJobWithShuffle();
        scheduler.tell(new ShuffleUnreachable(0));
        scheduler.pass(IDLE.plus(SECOND));

        assertThat(scheduler.take(DeleteShuffle.class)).containsExactly(new DeleteShuffle(1, 0));
        assertThat(scheduler.take(Dismiss.class)).hasSize(1);
    }

    @Test
    void anExecutorWhoseOutputARunningJobNeedsStaysHoweverLongThatTakes() {
        var maps = scheduler.tell(executor(1, "a1", 2), executor(2, "a2", 2), job(stage(0, 2), stage(1, 1, 0)));
        scheduler.tell(success(maps.getFirst()));
        scheduler.pass(SHUFFLE.multipliedBy(2));

        assertThat(scheduler.take(Dismiss.class)).isEmpty();
    }

    private void runJobWithShuffle() {
        var map = scheduler
                .tell(executor(1, "a1", 2), job(stage(0, 1), stage(1, 1, 0)))
                .getFirst();
        scheduler.tell(success(scheduler.tell(success(map)).getFirst()));
    }

    private List<Integer> targets() {
        return scheduler.take(RequestExecutors.class).stream()
                .map(RequestExecutors::target)
                .toList();
    }
}
