package dev.bobbin.driver.loop;

import dev.bobbin.engine.plan.Route;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A job whose one stage grows by a task for each call. Owned by the event loop. */
final class Feed {
    static final Job.Ending CANCELLED = new Job.Ending.Cancelled("its future was cancelled");

    final Job job;

    /** Exactly the calls that have not ended, by partition. */
    private final Map<Integer, Call> open = new HashMap<>();

    private final byte[] noContent;
    private int size;

    Feed(StageWork stage, Map<String, String> properties, byte[] noContent) {
        this.job = new Job(List.of(stage), Job.Purpose.EFFECTS, properties);
        this.noContent = noContent;
        stage.feed = this;
        var _ = job.ending()
                .thenAccept(ending -> List.copyOf(open.keySet()).forEach(partition -> end(partition, ending)));
    }

    int size() {
        return size;
    }

    boolean isIdle() {
        return open.isEmpty();
    }

    void add(Call call) {
        call.feed = this;
        call.partition = size++;
        open.put(call.partition, call);
    }

    /** Returns the route. The scheduler is not told of a cancellation: the task is launched, with nothing to do. */
    byte[] launch(int partition, int executor, long task) {
        var call = open.get(partition);
        var content = noContent;
        if (call != null && call.mayLaunch()) {
            call.executor = executor;
            call.task = task;
            content = call.content;
        } else {
            end(partition, CANCELLED);
        }
        var route = new Route.Builder(partition);
        route.addSplit(new Route.Link(0, partition), content);
        return route.toBytes();
    }

    void end(int partition, Job.Ending ending) {
        var call = open.remove(partition);
        if (call != null) {
            call.end(ending);
        }
    }
}
