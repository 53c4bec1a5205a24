package dev.bobbin.scheduler.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bobbin.scheduler.Command;
import dev.bobbin.scheduler.Command.FinishJob;
import dev.bobbin.scheduler.Command.Launch;
import dev.bobbin.scheduler.Event;
import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Policy;
import dev.bobbin.scheduler.StagePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** {@code -Dseed=N} replays one seed and prints its story; {@code -Dseeds=N} runs more of them. */
class SimulationTest {
    private static final Long REPLAYED = Long.getLong("seed");

    @Test
    void everyRuleHoldsThroughRandomPlansAndFaults() {
        var endings = new ConcurrentHashMap<String, LongAdder>();
        var seeds = REPLAYED == null ? LongStream.range(0, Long.getLong("seeds", 3000)) : LongStream.of(REPLAYED);
        var failures = seeds.parallel()
                .mapToObj(seed -> failureOf(seed, endings))
                .flatMap(Optional::stream)
                .limit(5)
                .toList();

        assertThat(failures).isEmpty();
        if (REPLAYED == null) {
            assertThat(endings)
                    .as("what the scenarios reach")
                    .containsKeys("FinishJob", "FailJob", "RevokeResults", "Recall", "Kill", "Dismiss", "AnswerCommit");
        }
    }

    @Test
    void aSeedAlwaysTellsTheSameStory() {
        for (long seed = 0; seed < 50; seed++) {
            assertThat(launchesOf(seed)).isEqualTo(launchesOf(seed));
        }
    }

    @Test
    void fairSharesConvergeToWeightsAboveMinimumShares() {
        for (long seed = 0; seed < 40; seed++) {
            var random = new SplittableRandom(seed);
            int heavy = random.nextInt(1, 6);
            int minShare = random.nextBoolean() ? 0 : random.nextInt(24);
            var pools = Map.of(
                    "heavy",
                    new Policy.PoolRules(Policy.Order.FIFO, heavy, 0),
                    "light",
                    new Policy.PoolRules(Policy.Order.FIFO, 1, minShare));

            double expected = Math.max(minShare, 24.0 / (heavy + 1));
            assertThat(coresOfLightPool(pools, random)).as("seed %d", seed).isCloseTo(expected, within(1.0));
        }
    }

    @Test
    void queueingAheadStrandsNoShortTaskBehindALongOne() {
        for (long seed = 0; seed < 40; seed++) {
            var random = new SplittableRandom(seed);
            long[] runNanos = new long[20_000];
            Arrays.fill(runNanos, Scenario.MILLISECOND);
            // Early enough that the short ones can fill in around them, as in an ideal schedule.
            random.ints(8, 0, 15_000).forEach(task -> runNanos[task] = Scenario.SECOND);
            var work = new Scenario.Work(
                    new StagePlan(0, "mixed", runNanos.length, List.of(), List::of), runNanos, false, false, -1);
            var policy =
                    Scenario.policy(new Policy.Sharing(Policy.Order.FIFO, Map.of()), Policy.Allocation.fixed(4, 1));
            var world = calmWorld(policy, List.of(work), List.of(""), random);
            long[] finishedAt = {0};
            world.invariants.add(new Invariant() {
                @Override
                public void commanded(Command command) {
                    finishedAt[0] = command instanceof FinishJob ? world.time.now() : finishedAt[0];
                }
            });
            world.run();

            assertThat(finishedAt[0] - Scenario.SECOND).as("seed %d", seed).isLessThan((long)
                    (1.02 * Arrays.stream(runNanos).sum() / 4));
        }
    }

    private static Optional<String> failureOf(long seed, Map<String, LongAdder> endings) {
        var world = randomWorld(seed);
        var outstanding = new Outstanding();
        world.invariants.addAll(List.of(
                new Invariant() {
                    @Override
                    public void told(Event event) {
                        narrate(world, event);
                    }

                    @Override
                    public void commanded(Command command) {
                        narrate(world, command);
                        endings.computeIfAbsent(command.getClass().getSimpleName(), _ -> new LongAdder())
                                .increment();
                    }
                },
                new OneResultForEachPartition(world),
                new NoOversubscription(world.scenario, outstanding),
                new NoIdleCore(world, outstanding),
                new JobsFailOnlyWithCause(world.scenario, outstanding),
                new NothingIsLeft(world),
                // Last, so that the others see things as they were before each step.
                outstanding));
        try {
            world.run();
            return Optional.empty();
        } catch (AssertionError | RuntimeException e) {
            return Optional.of("-Dseed=" + seed + ": " + e + " at " + e.getStackTrace()[0]);
        }
    }

    private static void narrate(Simulation world, Object step) {
        if (REPLAYED != null) {
            System.out.printf("%12.3f ms  %s%n", world.time.now() / 1e6, step);
        }
    }

    private static Simulation randomWorld(long seed) {
        var random = new SplittableRandom(seed);
        return new Simulation(Scenario.random(random), random);
    }

    private static List<Launch> launchesOf(long seed) {
        var launches = new ArrayList<Launch>();
        var world = randomWorld(seed);
        world.invariants.add(new Invariant() {
            @Override
            public void started(SimulatedExecutor executor, Launch task) {
                launches.add(task);
            }
        });
        world.run();
        return launches;
    }

    /** The mean number of 24 cores that the light pool has while both pools have work, after a while to converge. */
    private static double coresOfLightPool(Map<String, Policy.PoolRules> pools, RandomGenerator random) {
        var stages = IntStream.range(0, 2)
                .mapToObj(id -> new Scenario.Work(
                        new StagePlan(id, "long", 3000, List.of(), List::of),
                        random.longs(3000, 20 * Scenario.MILLISECOND, (id + 1) * 100L * Scenario.MILLISECOND)
                                .toArray(),
                        false,
                        false,
                        -1))
                .toList();
        var policy = Scenario.policy(new Policy.Sharing(Policy.Order.FAIR, pools), Policy.Allocation.fixed(6, 4));
        var world = calmWorld(policy, stages, List.of("heavy", "light"), random);
        long[] busyNanos = {0};
        world.invariants.add(new Invariant() {
            @Override
            public void started(SimulatedExecutor executor, Launch task) {
                if (task.stage() == 1
                        && world.time.now() >= 2 * Scenario.SECOND
                        && world.time.now() < 7 * Scenario.SECOND) {
                    busyNanos[0] += stages.get(1).runNanos()[task.partition()];
                }
            }
        });
        world.run();
        return busyNanos[0] / (5.0 * Scenario.SECOND);
    }

    /** One job for each stage, all submitted after a second, when the executors are there. */
    private static Simulation calmWorld(
            Policy policy, List<Scenario.Work> stages, List<String> pools, RandomGenerator random) {
        var byId = new HashMap<Integer, Scenario.Work>();
        var jobs = new ArrayList<Scenario.Job>();
        for (var work : stages) {
            int id = work.plan().id();
            byId.put(id, work);
            jobs.add(new Scenario.Job(
                    new JobSubmitted(id, pools.get(id), List.of(work.plan()), true), Scenario.SECOND, -1));
        }
        return new Simulation(
                new Scenario(policy, 2, Scenario.MILLISECOND / 2, byId, jobs, Scenario.Hazards.NONE), random);
    }
}
