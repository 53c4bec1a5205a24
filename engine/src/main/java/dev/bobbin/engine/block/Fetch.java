package dev.bobbin.engine.block;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.net.Connection;
import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.engine.codec.Chunk;
import dev.bobbin.engine.codec.Chunks;
import dev.bobbin.engine.codec.Codecs;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition of a list of blocks. Each executor is asked once for all that it holds, and they send side by side,
 * but the blocks are consumed in the list's order, so that a rerun sees the same records in the same order.
 */
public final class Fetch implements Chunks {

    /** An executor's means of getting at blocks. In local mode there is no client, as there are no peers. */
    public record Access(
            int executor, BlockStore store, @Nullable BlockClient client) {}

    private final Access access;
    private final FetchPlan plan;
    private final ShuffleInput input;
    private final int partition;
    private final Codecs codecs;
    private final BlockReader reader;

    // Concurrent, so that another thread can break a blocked read by closing.
    private final Map<Integer, BlockClient.Line> lines = new ConcurrentHashMap<>();
    private @Nullable Chunks local;

    private int next;
    private int window;
    private int windowEnd;
    private int source;

    public Fetch(Access access, FetchPlan plan, int partition, Codecs codecs) {
        this.access = access;
        this.plan = plan;
        this.input = plan.input();
        this.partition = partition;
        this.codecs = codecs;
        this.reader = new BlockReader(codecs);
    }

    /** Reads a single block. */
    public static Fetch of(Access access, Whereabouts.Held held, Codecs codecs) {
        var holder = held.holder();
        var input = new ShuffleInput(0, new int[] {holder.executor()}, new long[] {held.block()}, List.of(holder));
        return new Fetch(access, FetchPlan.of(input, access.executor()), 0, codecs);
    }

    /** The executor that is being read from. */
    public int source() {
        return source;
    }

    @Override
    public @Nullable Chunk next(boolean kept) throws IOException {
        do {
            var reading = local;
            var chunk = reading != null ? reading.next(kept) : reader.next(kept);
            if (chunk != null) {
                return chunk;
            }
        } while (beginNextBlock());
        reader.release();
        local = null;
        return null;
    }

    @Override
    public void close() {
        abort();
        Optional.ofNullable(local).ifPresent(Connection::closeQuietly);
    }

    /** Breaks a read that is blocked. Any thread may call it. */
    public void abort() {
        takeLines(BlockClient.Line::close);
    }

    /** Each line goes to one taker, so none is both closed and given back. */
    private void takeLines(Consumer<BlockClient.Line> taker) {
        for (int executor : List.copyOf(lines.keySet())) {
            Optional.ofNullable(lines.remove(executor)).ifPresent(taker);
        }
    }

    private boolean beginNextBlock() throws IOException {
        if (next == windowEnd && !beginNextWindow()) {
            return false;
        }
        source = input.executors()[next];
        long number = input.tasks()[next++];
        local = null;
        if (source != access.executor()) {
            var line = lines.get(source);
            if (line == null) {
                throw new InterruptedIOException("the read was stopped");
            }
            reader.begin(line, line.nextBlockSize());
            return true;
        }
        var blocks = access.store().get(number);
        var whole = blocks.wholeInMemory();
        if (whole != null) {
            reader.begin(requireNonNull(whole.bytes()), (int) whole.offsets()[partition], whole.size(partition));
        } else if (blocks.size(partition) > 0) {
            local = blocks.read(partition, codecs);
        }
        return true;
    }

    private boolean beginNextWindow() throws IOException {
        takeLines(line -> requireNonNull(access.client()).giveBack(line));
        if (window == plan.windows().size()) {
            return false;
        }
        var current = plan.windows().get(window++);
        windowEnd = current.end();
        for (var request : current.requests().entrySet()) {
            source = request.getKey().executor();
            if (access.client() == null) {
                throw new IOException("executor " + source + " is gone");
            }
            var line = access.client().borrow(request.getKey());
            lines.put(source, line);
            line.request(partition, request.getValue());
        }
        return true;
    }
}
