package dev.bobbin.engine.shuffle;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.ValueReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition of a shuffle. Each executor is asked once for all that it holds, and they send side by side, but
 * the blocks are consumed in map order, so that a rerun sees the same records in the same order.
 */
public final class ShuffleReader implements Closeable {
    /** With more sources than this, the maps are read in consecutive windows. */
    private static final int MAX_CONNECTIONS = 64;

    /** An executor's means of getting at map outputs. In local mode there is no client, as there are no peers. */
    public record Access(
            int executor, ShuffleStore store, @Nullable ShuffleClient client) {}

    private final Access access;
    private final ShuffleInput input;
    private final int partition;
    private final BlockReader blocks;
    // Concurrent, so that another thread can break a blocked read by closing.
    private final Map<Integer, ShuffleClient.Line> lines = new ConcurrentHashMap<>();

    private volatile InputStream localBlock = InputStream.nullInputStream();
    private int nextMap;
    private int windowEnd;
    private int source;

    public ShuffleReader(Access access, ShuffleInput input, int partition, Codecs codecs) {
        this.access = access;
        this.input = input;
        this.partition = partition;
        this.blocks = new BlockReader(codecs);
    }

    /** Returns a reader that is valid until the next call, or null at the end. */
    public @Nullable ValueReader nextChunk() {
        try {
            var chunk = blocks.nextChunk();
            while (chunk == null && beginNextBlock()) {
                chunk = blocks.nextChunk();
            }
            return chunk;
        } catch (IOException e) {
            throw new UnreadableInputException(input.stage(), source, e);
        }
    }

    @Override
    public void close() throws IOException {
        takeLines(ShuffleClient.Line::close);
        localBlock.close();
    }

    /** Each line goes to one taker, so none is both closed and given back. */
    private void takeLines(Consumer<ShuffleClient.Line> taker) {
        for (int executor : List.copyOf(lines.keySet())) {
            Optional.ofNullable(lines.remove(executor)).ifPresent(taker);
        }
    }

    private boolean beginNextBlock() throws IOException {
        if (nextMap == windowEnd) {
            takeLines(line -> requireNonNull(access.client()).giveBack(line));
            if (nextMap == input.tasks().length) {
                return false;
            }
            requestWindow();
        }
        int map = nextMap++;
        source = input.executors()[map];
        if (source != access.executor()) {
            var line = requireNonNull(lines.get(source));
            blocks.begin(line.in, line.nextBlockSize());
            return true;
        }
        var output = access.store().get(input.tasks()[map]);
        long size = output.size(partition);
        if (size > 0) {
            localBlock.close();
            localBlock = output.open(partition);
        }
        blocks.begin(localBlock, size);
        return true;
    }

    private void requestWindow() throws IOException {
        var wanted = new HashMap<Integer, List<Long>>();
        for (; windowEnd < input.tasks().length; windowEnd++) {
            int holder = input.executors()[windowEnd];
            if (wanted.size() == MAX_CONNECTIONS && !wanted.containsKey(holder)) {
                break;
            }
            if (holder != access.executor()) {
                wanted.computeIfAbsent(holder, _ -> new ArrayList<>()).add(input.tasks()[windowEnd]);
            }
        }
        for (var peer : input.peers()) {
            var tasks = wanted.get(peer.executor());
            if (tasks != null) {
                source = peer.executor();
                var line = requireNonNull(access.client()).borrow(peer);
                lines.put(source, line);
                line.request(partition, tasks);
            }
        }
    }
}
