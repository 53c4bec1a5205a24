package dev.bobbin.driver;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import dev.bobbin.scheduler.Policy;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

/** Turns settings into the scheduler's policy. */
final class Policies {
    private Policies() {}

    static Policy of(Environment environment, Master master) {
        var settings = environment.settings();
        int cores = settings.get(Keys.EXECUTOR_CORES);
        int taskCpus = settings.get(Keys.TASK_CPUS);
        if (taskCpus > cores) {
            throw new BobbinException(
                    "Each task needs %d cores (%s), but an executor has only %d. Lower that setting, or %s."
                            .formatted(
                                    taskCpus,
                                    Keys.TASK_CPUS.key(),
                                    cores,
                                    master instanceof Master.Yarn
                                            ? "raise --executor-cores"
                                            : "give the master URL more cores"));
        }
        if (settings.get(Keys.EXECUTORS) == 0 && !settings.get(Keys.DYNAMIC)) {
            throw new BobbinException("No executors are asked for, so no job could run. Raise --num-executors, or set "
                    + Keys.DYNAMIC.key() + ".");
        }
        if (settings.isGiven(Keys.POOL_FILE) && !settings.get(Keys.FAIR)) {
            Console.say("The pool file has no effect unless " + Keys.FAIR.key() + " is FAIR.");
        }
        boolean local = master instanceof Master.Local;
        var wait = settings.get(Keys.LOCALITY_WAIT);
        return new Policy(
                taskCpus,
                settings.get(Keys.MAX_TASK_FAILURES),
                settings.get(Keys.MAX_STAGE_ATTEMPTS),
                settings.get(Keys.KILL_TIMEOUT),
                settings.get(Keys.FAIR)
                        ? new Policy.Sharing(Policy.Order.FAIR, PoolFile.read(environment))
                        : new Policy.Sharing(Policy.Order.FIFO, Map.of()),
                new Policy.LocalityWaits(
                        settings.find(Keys.PROCESS_WAIT).orElse(wait),
                        settings.find(Keys.NODE_WAIT).orElse(wait),
                        settings.find(Keys.RACK_WAIT).orElse(wait)),
                new Policy.Exclusion(
                        local ? Policy.Strictness.OFF : strictness(settings),
                        settings.get(Keys.EXCLUSION_TIMEOUT),
                        settings.get(Keys.STRANDED_TIMEOUT)),
                speculation(settings),
                settings.get(Keys.DYNAMIC) && !local
                        ? dynamic(settings, master)
                        : Policy.Allocation.fixed(settings.get(Keys.EXECUTORS), cores));
    }

    private static Policy.Strictness strictness(Settings settings) {
        return settings.find(Keys.EXCLUDE)
                .map(strict -> strict ? Policy.Strictness.STRICT : Policy.Strictness.OFF)
                .orElse(Policy.Strictness.LENIENT);
    }

    private static Optional<Policy.Speculation> speculation(Settings settings) {
        if (!settings.get(Keys.SPECULATION)) {
            return Optional.empty();
        }
        return Optional.of(new Policy.Speculation(
                settings.get(Keys.SPECULATION_QUANTILE),
                settings.get(Keys.SPECULATION_MULTIPLIER),
                settings.get(Keys.SPECULATION_MIN_RUNTIME)));
    }

    private static Policy.Allocation dynamic(Settings settings, Master master) {
        // In local-cluster mode the URL gives the size of the cluster, and not a number to start with.
        boolean onThisMachine = master instanceof Master.LocalCluster;
        int instances = settings.get(Keys.EXECUTORS);
        int min = settings.get(Keys.MIN_EXECUTORS);
        int max = Math.min(
                settings.find(Keys.MAX_EXECUTORS).orElse(Integer.MAX_VALUE),
                onThisMachine ? instances : Integer.MAX_VALUE);
        int initial = Math.max(
                Math.max(min, settings.get(Keys.INITIAL_EXECUTORS)),
                settings.isGiven(Keys.EXECUTORS) && !onThisMachine ? instances : 0);
        if (initial > max) {
            throw new BobbinException(
                    "Dynamic allocation is to start with %d executors, but may have at most %d. Lower the minimum or initial number, or raise %s."
                            .formatted(initial, max, Keys.MAX_EXECUTORS.key()));
        }
        var backlog = settings.get(Keys.BACKLOG_TIMEOUT);
        return new Policy.Allocation(
                min,
                initial,
                max,
                settings.get(Keys.EXECUTOR_CORES),
                settings.get(Keys.ALLOCATION_RATIO),
                backlog,
                settings.find(Keys.SUSTAINED_BACKLOG_TIMEOUT).orElse(backlog),
                settings.get(Keys.IDLE_TIMEOUT),
                settings.get(Keys.SHUFFLE_TIMEOUT),
                settings.find(Keys.CACHE_TIMEOUT).orElse(ChronoUnit.FOREVER.getDuration()));
    }
}
