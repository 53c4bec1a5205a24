package dev.bobbin.driver.loop;

import dev.bobbin.common.protocol.ToExecutor.KillTask;
import dev.bobbin.common.protocol.ToExecutor.WithdrawTask;
import dev.bobbin.scheduler.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Puts calls into jobs. Those with the same properties share one for as long as it has work. Owned by the event loop. */
final class Feeds {
    /** The scheduler keeps a few bits for each task that a stage has ever had. */
    private static final int LARGEST = 1 << 18;

    private final Jobs jobs;
    private final Executors executors;
    private final byte[] noContent;
    private final Map<Map<String, String>, Feed> latest = new HashMap<>();

    Feeds(Jobs jobs, Executors executors, byte[] noContent) {
        this.jobs = jobs;
        this.executors = executors;
        this.noContent = noContent;
    }

    /** Returns what the scheduler has to be told. */
    Event add(Call call, Supplier<StageWork> newStage) {
        var feed = latest.get(call.properties);
        if (feed == null || feed.size() == LARGEST || !jobs.isRunning(feed.job)) {
            latest.values().removeIf(other -> !jobs.isRunning(other.job));
            feed = new Feed(newStage.get(), call.properties, noContent);
            latest.put(call.properties, feed);
            feed.add(call);
            return new Event.CallsOpened(jobs.add(feed.job));
        }
        feed.add(call);
        return new Event.CallAdded(feed.job.id);
    }

    void cancel(Call call, boolean interrupt) {
        var feed = call.feed;
        if (feed != null && call.task >= 0 && executors.has(call.executor)) {
            executors.send(call.executor, interrupt ? new KillTask(call.task) : new WithdrawTask(call.task));
        } else if (feed != null) {
            feed.end(call.partition, Feed.CANCELLED);
            if (feed.isIdle()) {
                jobs.abandonAll(feed.job::equals, Feed.CANCELLED);
            }
        }
    }
}
