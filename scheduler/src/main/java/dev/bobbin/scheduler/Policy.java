package dev.bobbin.scheduler;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The user's choices.
 *
 * @param taskCpus cores that each task occupies
 * @param maxTaskFailures failures of one task that end its jobs
 * @param maxStageAttempts times that a stage may find its input missing
 * @param killTimeout how long a killed task may take to stop before its executor is replaced
 */
public record Policy(
        int taskCpus,
        int maxTaskFailures,
        int maxStageAttempts,
        Duration killTimeout,
        Sharing sharing,
        LocalityWaits localityWaits,
        Exclusion exclusion,
        Optional<Speculation> speculation,
        Allocation allocation) {

    /** The order of the stages in a pool. */
    public enum Order {
        FIFO,
        FAIR
    }

    /** A pool gets {@code minShare} cores before any pool gets more than its own minimum. */
    public record PoolRules(Order order, int weight, int minShare) {}

    /** Under FIFO all jobs are in one pool, and {@code pools} is not used. */
    public record Sharing(Order order, Map<String, PoolRules> pools) {}

    /** How long a task waits at each level before it settles for the next. */
    public record LocalityWaits(Duration process, Duration node, Duration rack) {}

    /** What happens to executors on which tasks fail. */
    public enum Strictness {
        /** Retries go elsewhere if they can, and that is all. */
        OFF,
        /** Also, executors and hosts are excluded when their failed tasks succeed elsewhere. */
        LENIENT,
        /** Also, a task never returns to where it failed, even if its job must then fail. */
        STRICT
    }

    /** When all executors are excluded, a job waits {@code strandedTimeout} for a new one. */
    public record Exclusion(Strictness strictness, Duration timeout, Duration strandedTimeout) {}

    /** Once {@code quantile} of a stage is done, a task that takes {@code multiplier} times the median is copied. */
    public record Speculation(double quantile, double multiplier, Duration minRuntime) {}

    /** How many executors to have. With {@code min == max} the number is fixed. */
    public record Allocation(
            int min,
            int initial,
            int max,
            int executorCores,
            double ratio,
            Duration backlogTimeout,
            Duration sustainedBacklogTimeout,
            Duration idleTimeout,
            Duration shuffleTimeout,
            Duration cacheTimeout) {

        public static Allocation fixed(int executors, int executorCores) {
            var never = Duration.ofDays(365L * 50);
            return new Allocation(executors, executors, executors, executorCores, 1, never, never, never, never, never);
        }
    }
}
