package dev.bobbin.engine.block;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.common.net.Connection;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The blocks that one executor holds, within its memory for storage. A map output is numbered by the task that wrote it,
 * and anything else by a negative number.
 */
public final class BlockStore {
    private final Map<Long, Blocks> held = new ConcurrentHashMap<>();
    private final Map<Integer, List<Long>> byOwner = new HashMap<>();
    private final AtomicLong memoryLeft;
    private final AtomicLong lastNumber = new AtomicLong();

    public BlockStore(long memoryBytes) {
        memoryLeft = new AtomicLong(memoryBytes);
    }

    /** Memory for one writer's runs, which goes back on close unless its blocks were added to the store. */
    public final class Reservation implements Closeable {
        private long bytes;

        public boolean grow(long more) {
            boolean fits = memoryLeft.getAndUpdate(left -> left >= more ? left - more : left) >= more;
            bytes += fits ? more : 0;
            return fits;
        }

        public void store(int owner, long number, Blocks blocks) {
            bytes = 0;
            synchronized (byOwner) {
                held.put(number, blocks);
                byOwner.computeIfAbsent(owner, _ -> new ArrayList<>()).add(number);
            }
        }

        @Override
        public void close() {
            memoryLeft.addAndGet(bytes);
            bytes = 0;
        }
    }

    public Reservation reserve() {
        return new Reservation();
    }

    public long newNumber() {
        return lastNumber.decrementAndGet();
    }

    public void delete(int owner) {
        synchronized (byOwner) {
            for (long number : requireNonNullElse(byOwner.remove(owner), List.<Long>of())) {
                var blocks = requireNonNull(held.remove(number));
                memoryLeft.addAndGet(blocks.bytesInMemory());
                Connection.closeQuietly(blocks::delete);
            }
        }
    }

    public Blocks get(long number) throws IOException {
        var blocks = held.get(number);
        if (blocks == null) {
            throw new FileNotFoundException("block " + number + " is not there");
        }
        return blocks;
    }
}
