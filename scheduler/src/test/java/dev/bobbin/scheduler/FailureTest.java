package dev.bobbin.scheduler;

import static dev.bobbin.scheduler.Fixture.executor;
import static dev.bobbin.scheduler.Fixture.failure;
import static dev.bobbin.scheduler.Fixture.job;
import static dev.bobbin.scheduler.Fixture.stage;
import static dev.bobbin.scheduler.Fixture.success;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.scheduler.Command.Deliver;
import dev.bobbin.scheduler.Command.Dismiss;
import dev.bobbin.scheduler.Command.FinishJob;
import dev.bobbin.scheduler.Command.ForgetStage;
import dev.bobbin.scheduler.Command.Kill;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Command.RequestExecutors;
import dev.bobbin.scheduler.Command.RevokeResults;
import dev.bobbin.scheduler.Command.SendStage;
import dev.bobbin.scheduler.Event.ExecutorDisconnected;
import dev.bobbin.scheduler.Event.ExecutorEnded;
import dev.bobbin.scheduler.Event.Fault;
import dev.bobbin.scheduler.Event.FetchFailed;
import dev.bobbin.scheduler.Event.JobAbandoned;
import dev.bobbin.scheduler.Event.TaskKilled;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureTest {
    private final Fixture scheduler = new Fixture();

    @Test
    void theFourthFailureOfATaskFailsItsJob() {
        var launch = scheduler.tell(executor(1, "a1", 1), job(stage(0, 1))).getFirst();
        for (int attempt = 1; attempt < 4; attempt++) {
            launch = scheduler.tell(failure(launch)).getFirst();
            assertThat(launch.attempt()).isEqualTo(attempt);
        }

        assertThat(scheduler.tell(failure(launch))).isEmpty();
        assertThat(scheduler.failures())
                .containsExactly("Task 0 of stage 0 (test) failed 4 times, last on executor 1 on a1: boom");
    }

    @Test
    void preemptionIsNotCountedEvenWhenItsReasonComesLate() {
        var once = new Fixture(rules -> rules.maxTaskFailures = 1);
        once.tell(executor(1, "a1", 1), job(stage(0, 1)));

        assertThat(once.tell(executor(2, "a1", 1), new ExecutorDisconnected(1))).isEmpty();
        assertThat(once.tell(new ExecutorEnded(1, Fault.CLUSTER, "preempted")))
                .extracting(Launch::executor)
                .containsExactly(2);
        assertThat(once.failures()).isEmpty();
    }

    @Test
    void aTaskWithAttemptsToSpareMovesBeforeTheReasonComes() {
        scheduler.tell(executor(1, "a1", 1), job(stage(0, 1)));

        assertThat(scheduler.tell(executor(2, "a1", 1), new ExecutorDisconnected(1)))
                .hasSize(1);
    }

    @Test
    void aCallThatFailsForGoodFailsNoOther() {
        var once = new Fixture(rules -> rules.maxTaskFailures = 1);
        var job = job(stage(0, 1));
        once.tell(executor(1, "a1", 1), new Event.CallsOpened(job), new Event.CallAdded(job.job()));

        var next = once.tell(
                new ExecutorDisconnected(1),
                new ExecutorEnded(1, Fault.APPLICATION, "status 137"),
                executor(2, "a1", 1));

        assertThat(once.take(Command.FailCall.class))
                .extracting(Command.FailCall::partition)
                .containsExactly(0);
        assertThat(next).extracting(Launch::partition).containsExactly(1);
        once.tell(success(next.getFirst()));
        assertThat(once.take(Command.FinishJob.class)).hasSize(1);
        assertThat(once.failures()).isEmpty();
    }

    @Test
    void aCrashIsCounted() {
        var once = new Fixture(rules -> rules.maxTaskFailures = 1);
        once.tell(executor(1, "a1", 1), job(stage(0, 1)));
        once.tell(new ExecutorDisconnected(1), new ExecutorEnded(1, Fault.APPLICATION, "status 137"));

        assertThat(once.failures()).singleElement().asString().endsWith("the executor was lost: status 137");
    }

    @Test
    void aFetchFailureRerunsOnlyTheMapTasksOfThatSource() {
        var maps = scheduler.tell(executor(1, "a1", 2), executor(2, "a2", 2), job(stage(0, 4), stage(1, 1, 0)));
        var reader = scheduler
                .tell(maps.stream().map(Fixture::success).toArray(Event[]::new))
                .getFirst();

        var reruns = scheduler.tell(new FetchFailed(reader.task(), 0, 2, "gone"));

        var lost = maps.stream()
                .filter(map -> map.executor() == 2)
                .map(Launch::partition)
                .toList();
        assertThat(reruns)
                .allMatch(rerun -> rerun.stage() == 0)
                .extracting(Launch::partition)
                .isEqualTo(lost);
        assertThat(scheduler.tell(reruns.stream().map(Fixture::success).toArray(Event[]::new)))
                .extracting(Launch::stage)
                .containsExactly(1);
    }

    @Test
    void aLaterJobReusesAnEarlierOnesShuffle() {
        var map = scheduler
                .tell(executor(1, "a1", 1), job(stage(0, 1), stage(1, 1, 0)))
                .getFirst();
        scheduler.tell(success(scheduler.tell(success(map)).getFirst()));

        assertThat(scheduler.tell(job(stage(0, 1), stage(2, 1, 0))))
                .extracting(Launch::stage)
                .containsExactly(2);
    }

    @Test
    void outputThatComesOutDifferentlyRerunsAllItsReaders() {
        var map = scheduler
                .tell(executor(1, "a1", 1), job(stage(0, 1), stage(1, 2, 0)))
                .getFirst();
        var second = scheduler
                .tell(success(scheduler.tell(success(map, 7)).getFirst()))
                .getFirst();
        var rerun = scheduler.tell(new FetchFailed(second.task(), 0, 1, "gone")).getFirst();

        var retried = scheduler.tell(success(rerun, 8)).getFirst();
        var repeated = scheduler.tell(success(retried)).getFirst();
        assertThat(List.of(retried, repeated)).extracting(Launch::partition).containsExactly(1, 0);
        assertThat(scheduler.take(RevokeResults.class)).hasSize(1);
    }

    @Test
    void anExecutorWhoseFailedTasksSucceedElsewhereIsExcludedAndReplaced() {
        exclude(scheduler, 1, "a1", 9, "b1", 0);
        scheduler.pass(Duration.ofSeconds(1));

        assertThat(scheduler.take(Dismiss.class)).containsExactly(new Dismiss(1, "it was excluded"));
    }

    @Test
    void aHostWithTwoExcludedExecutorsIsExcludedForAWhile() {
        exclude(scheduler, 1, "a1", 8, "b1", 0);
        scheduler.tell(new ExecutorEnded(8, Fault.CLUSTER, "gone"));
        exclude(scheduler, 2, "a1", 9, "b1", 1);
        scheduler.pass(Duration.ofSeconds(1));
        assertThat(scheduler.take(RequestExecutors.class).getLast().excludedHosts())
                .containsExactly("a1");

        assertThat(scheduler.tell(new ExecutorEnded(9, Fault.CLUSTER, "gone"), executor(3, "a1", 1), job(stage(2, 1))))
                .isEmpty();
        scheduler.pass(Duration.ofMinutes(3));
        assertThat(scheduler.failures()).singleElement().asString().contains("nowhere left to run", "host a1");

        scheduler.pass(Duration.ofHours(1));
        assertThat(scheduler.take(RequestExecutors.class).getLast().excludedHosts())
                .isEmpty();
    }

    @Test
    void whenStrictATaskThatHasFailedEverywhereFailsItsJobWithThatReason() {
        var strict = new Fixture(rules -> rules.strictness = Policy.Strictness.STRICT);
        var first = strict.tell(executor(1, "a1", 1), executor(2, "b1", 1), job(stage(0, 1)))
                .getFirst();
        var second = strict.tell(failure(first)).getFirst();
        assertThat(second.executor()).isNotEqualTo(first.executor());

        assertThat(strict.tell(failure(second))).isEmpty();
        strict.pass(Duration.ofMillis(100));
        assertThat(strict.failures()).singleElement().asString().contains("nowhere left to run", "boom");
    }

    @Test
    void aSlowTaskIsCopiedToAnotherHostAndTheLoserIsKilled() {
        var speculating =
                new Fixture(rules -> rules.speculation = Optional.of(new Policy.Speculation(0.5, 3, Duration.ZERO)));
        var launches = speculating.tell(executor(1, "a1", 2), executor(2, "b1", 2), job(stage(0, 2)));
        var slow = launches.getLast();
        speculating.tell(success(launches.getFirst()));

        assertThat(speculating.pass(Duration.ofSeconds(3))).isEmpty();
        var copy = speculating.pass(Duration.ofMillis(200)).getFirst();
        assertThat(copy).isEqualTo(new Launch(launches.getFirst().executor(), copy.task(), 0, slow.partition(), 1));

        speculating.tell(success(copy));
        assertThat(speculating.take(Kill.class)).containsExactly(new Kill(slow.executor(), slow.task()));
        assertThat(speculating.take(FinishJob.class)).hasSize(1);
    }

    @Test
    void aCancelledTaskKeepsItsCoreUntilItHasStopped() {
        var launch = scheduler
                .tell(executor(1, "a1", 1), job(stage(0, 5)), job(stage(1, 1)))
                .getFirst();

        assertThat(scheduler.tell(new JobAbandoned(0))).isEmpty();
        assertThat(scheduler.take(Kill.class)).containsExactly(new Kill(1, launch.task()));
        assertThat(scheduler.tell(new TaskKilled(launch.task())))
                .extracting(Launch::stage)
                .containsExactly(1);
    }

    @Test
    void anExecutorWhoseTaskWillNotStopIsDismissedAndGetsNoMoreOffers() {
        scheduler.tell(executor(1, "a1", 2), job(stage(0, 1)));
        scheduler.tell(new JobAbandoned(0));
        scheduler.pass(Duration.ofSeconds(11));

        assertThat(scheduler.take(Dismiss.class)).extracting(Dismiss::executor).containsExactly(1);
        assertThat(scheduler.tell(job(stage(1, 1)))).isEmpty();
    }

    @Test
    void aPlanOfTenThousandStagesRunsToItsEnd() {
        var stages = IntStream.range(0, 10_000).mapToObj(id -> id == 0 ? stage(0, 1) : stage(id, 1, id - 1));
        var launches = scheduler.tell(executor(1, "a1", 1), job(stages.toArray(StagePlan[]::new)));
        while (!launches.isEmpty()) {
            launches = scheduler.tell(success(launches.getFirst()));
            scheduler.take(Deliver.class);
            scheduler.take(SendStage.class);
            scheduler.take(ForgetStage.class);
        }

        assertThat(scheduler.take(FinishJob.class)).containsExactly(new FinishJob(9_999));
    }

    /** Has two tasks fail on one executor, and then succeed on another. */
    private static void exclude(Fixture scheduler, int bad, String badHost, int good, String goodHost, int stage) {
        var launches = scheduler.tell(executor(bad, badHost, 2), job(stage(stage, 2)));
        launches = scheduler.tell(failure(launches.getFirst()), failure(launches.getLast()));
        launches =
                scheduler.tell(failure(launches.getFirst()), failure(launches.getLast()), executor(good, goodHost, 2));
        assertThat(launches).extracting(Launch::executor).containsExactly(good, good);
        scheduler.tell(success(launches.getFirst()), success(launches.getLast()));
    }
}
