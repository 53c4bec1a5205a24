package dev.bobbin.engine.plan;

import dev.bobbin.engine.block.BlockWriter;
import dev.bobbin.engine.block.Blocks;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.flow.Flow;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition of one operator, within a running task. */
public final class Part {
    private static final long LEAST_BUDGET_BYTES = 16 << 10;

    private final StageCode code;
    private final Route route;
    private final TaskScope task;
    private final int node;
    private final int partition;

    Part(StageCode code, Route route, TaskScope task, int node, int partition) {
        this.code = code;
        this.route = route;
        this.task = task;
        this.node = node;
        this.partition = partition;
    }

    public TaskScope task() {
        return task;
    }

    public Codecs codecs() {
        return task.environment().codecs();
    }

    public int partition() {
        return partition;
    }

    /** How much the operator may hold. It is the same for every attempt, whatever else the executor runs. */
    public long budgetBytes() {
        return Math.max(LEAST_BUDGET_BYTES, task.memoryBytes() / code.shares());
    }

    /** Returns a writer to a scratch file, whose buffers take no more than the given budget. */
    public BlockWriter newSpill(int partitions, long budgetBytes) {
        return task.own(
                new BlockWriter(partitions, codecs(), task.scratch(), budgetBytes, BlockWriter.Keeping.NOTHING));
    }

    /** Ends a spill. Its file is deleted at the end of the task, if not before. */
    public Blocks finishSpill(BlockWriter spill) throws IOException {
        var blocks = spill.finish();
        task.own(blocks::delete);
        return blocks;
    }

    @SuppressWarnings("unchecked") // The API's types ensured that each operator takes what its input gives.
    public <T extends @Nullable Object> Flow<T> open() throws Exception {
        return (Flow<T>) code.operators().get(node).open(this);
    }

    /** Opens the same partition of one of the operator's inputs. */
    public <T extends @Nullable Object> Flow<T> input(int index) throws Exception {
        return new Part(code, route, task, code.inputs()[node][index], partition).<T>open();
    }

    public int inputs() {
        return code.inputs()[node].length;
    }

    /** What the driver told a source about this partition. */
    public byte[] split() {
        return route.split(new Route.Link(node, partition));
    }

    /** The partitions that the driver chose for an operator which mixes them. */
    public List<Part> links() {
        return route.links(new Route.Link(node, partition)).stream()
                .map(link -> new Part(code, route, task, link.node(), link.partition()))
                .toList();
    }
}
