package dev.bobbin.scheduler.simulation;

import dev.bobbin.scheduler.Event.JobSubmitted;
import dev.bobbin.scheduler.Policy;
import dev.bobbin.scheduler.Policy.Allocation;
import dev.bobbin.scheduler.Policy.Order;
import dev.bobbin.scheduler.Preference;
import dev.bobbin.scheduler.StagePlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** A cluster, a policy and some jobs, with what will go wrong. */
record Scenario(
        Policy policy, int hosts, long maxDelayNanos, Map<Integer, Work> stages, List<Job> jobs, Hazards hazards) {
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1000 * MILLISECOND;

    /** A stage. The output of a random one differs each time that it is computed. */
    record Work(StagePlan plan, long[] runNanos, boolean random, boolean commits, int poisonedPartition) {}

    record Job(JobSubmitted submission, long submitAt, long cancelAt) {}

    /** Chances for each task, and the number of executors that are struck while the jobs run. */
    record Hazards(
            double failure,
            double damagedInput,
            double ignoresKill,
            int losses,
            boolean onlyPreemption,
            int brokenHost) {
        static final Hazards NONE = new Hazards(0, 0, 0, 0, true, -1);
    }

    static Scenario random(RandomGenerator random) {
        int hosts = random.nextInt(1, 5);
        var stages = new HashMap<Integer, Work>();
        var mapStages = new ArrayList<Integer>();
        var jobs = new ArrayList<Job>();
        for (int job = random.nextInt(1, 5); job > 0; job--) {
            for (int more = random.nextInt(3); more > 0; more--) {
                mapStages.add(addStage(stages, mapStages, hosts, false, random));
            }
            boolean commits = random.nextInt(4) == 0;
            int result = addStage(stages, mapStages, hosts, commits, random);
            var submission =
                    new JobSubmitted(jobs.size(), "pool" + random.nextInt(3), withAncestors(result, stages), !commits);
            long submitAt = random.nextLong(2 * SECOND);
            jobs.add(new Job(
                    submission, submitAt, random.nextInt(6) == 0 ? submitAt + random.nextLong(2 * SECOND) : -1));
        }
        var hazards = random.nextInt(4) == 0
                ? Hazards.NONE
                : new Hazards(
                        sometimes(0.05, random),
                        sometimes(0.01, random),
                        sometimes(0.3, random),
                        random.nextInt(5),
                        random.nextBoolean(),
                        random.nextInt(4) == 0 ? 0 : -1);
        return new Scenario(
                randomPolicy(random), hosts, random.nextLong(10_000, 2 * MILLISECOND), stages, jobs, hazards);
    }

    static Policy policy(Policy.Sharing sharing, Allocation allocation) {
        return policy(1, 4, sharing, Policy.Strictness.LENIENT, false, allocation);
    }

    private static Policy policy(
            int taskCpus,
            int attempts,
            Policy.Sharing sharing,
            Policy.Strictness strictness,
            boolean speculates,
            Allocation allocation) {
        var wait = Duration.ofMillis(100);
        var second = Duration.ofSeconds(1);
        return new Policy(
                taskCpus,
                attempts,
                4,
                second,
                sharing,
                new Policy.LocalityWaits(wait, wait, wait),
                new Policy.Exclusion(strictness, second.multipliedBy(5), second.multipliedBy(2)),
                speculates ? Optional.of(new Policy.Speculation(0.5, 1.5, wait)) : Optional.empty(),
                allocation);
    }

    private static Policy randomPolicy(RandomGenerator random) {
        int cores = random.nextInt(1, 5);
        int executors = random.nextInt(1, 7);
        var brief = Duration.ofMillis(random.nextInt(50, 600));
        var allocation = random.nextInt(3) == 0
                ? new Allocation(
                        0,
                        random.nextInt(executors),
                        executors,
                        cores,
                        1,
                        brief,
                        brief,
                        brief,
                        brief.multipliedBy(2),
                        brief)
                : Allocation.fixed(executors, cores);
        var pools = Map.of("pool0", new Policy.PoolRules(Order.FIFO, 2, random.nextInt(4)));
        return policy(
                random.nextInt(4) == 0 ? random.nextInt(1, cores + 1) : 1,
                random.nextInt(1, 6),
                new Policy.Sharing(oneOf(Order.values(), random), pools),
                oneOf(Policy.Strictness.values(), random),
                random.nextInt(3) == 0,
                allocation);
    }

    private static int addStage(
            Map<Integer, Work> stages, List<Integer> mapStages, int hosts, boolean commits, RandomGenerator random) {
        var parents = mapStages.stream()
                .filter(_ -> random.nextInt(mapStages.size()) < 2)
                .toList();
        boolean many = random.nextInt(4) == 0;
        int partitions = random.nextInt(many ? 200 : 12);
        long[] runNanos = LongStream.range(0, partitions)
                .map(_ ->
                        random.nextInt(many ? 40 : 3) == 0 ? random.nextLong(SECOND) : random.nextLong(1, MILLISECOND))
                .toArray();
        var preferences = new ArrayList<Preference>();
        for (int left = parents.isEmpty() && random.nextBoolean() ? partitions : 0; left > 0; left--) {
            int host = random.nextInt(hosts + 1);
            var cachedOn = random.nextInt(4) == 0 ? List.of(random.nextInt(1, 8)) : List.<Integer>of();
            preferences.add(
                    random.nextInt(5) == 0
                            ? Preference.NONE
                            : new Preference(
                                    cachedOn,
                                    List.of(hostName(host)),
                                    List.of(rackName(host)),
                                    random.nextLong(50_000_000)));
        }
        int id = stages.size();
        int poisoned = random.nextInt(25) == 0 ? random.nextInt(12) : -1;
        stages.put(
                id,
                new Work(
                        new StagePlan(id, "simulated", partitions, parents, () -> preferences),
                        runNanos,
                        random.nextInt(3) == 0,
                        commits,
                        poisoned));
        return id;
    }

    static String hostName(int host) {
        return "host" + host;
    }

    static String rackName(int host) {
        return "rack" + host / 2;
    }

    private static List<StagePlan> withAncestors(int stage, Map<Integer, Work> stages) {
        var needed = new TreeSet<>(List.of(stage));
        for (int id = stage; id >= 0; id--) {
            if (needed.contains(id)) {
                needed.addAll(stages.get(id).plan().parents());
            }
        }
        return needed.stream().map(id -> stages.get(id).plan()).toList();
    }

    private static double sometimes(double chance, RandomGenerator random) {
        return random.nextBoolean() ? chance : 0;
    }

    private static <T> T oneOf(T[] options, RandomGenerator random) {
        return options[random.nextInt(options.length)];
    }
}
