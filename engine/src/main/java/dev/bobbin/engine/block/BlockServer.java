package dev.bobbin.engine.block;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.common.net.Listener;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * Serves an executor's blocks to the others. A request is a partition and a list of block numbers. The answer has, for
 * each in turn, the block's size and its bytes, or else a reason behind its length, negated.
 */
public final class BlockServer implements Listener.Handler {

    static final int BUFFER_BYTES = 64 << 10;

    private final BlockStore store;

    public BlockServer(BlockStore store) {
        this.store = store;
    }

    @Override
    public void serve(Socket socket) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        var out = socket.getOutputStream();
        var batch = new ByteWriter(BUFFER_BYTES);
        // It ends in an exception, when the reader hangs up.
        while (true) {
            int partition = in.readInt();
            for (var numbers = new ByteReader(in.readNBytes(in.readInt())); numbers.hasRemaining(); ) {
                send(numbers.readLong(), partition, batch, out);
            }
            flush(batch, out);
        }
    }

    private void send(long number, int partition, ByteWriter batch, OutputStream out) throws IOException {
        Blocks blocks;
        Blocks.Sender sender;
        try {
            blocks = store.get(number);
            sender = addIfSmall(blocks.wholeInMemory(), partition, batch) || addIfEmpty(blocks, partition, batch)
                    ? null
                    : blocks.sender(partition);
        } catch (IOException e) {
            byte[] reason = e.toString().getBytes(UTF_8);
            batch.writeLong(-reason.length);
            batch.writeRaw(reason, 0, reason.length);
            return;
        }
        if (sender != null) {
            try (sender) {
                batch.writeLong(blocks.size(partition));
                flush(batch, out);
                sender.sendTo(out, batch.array());
            }
        } else if (batch.size() >= BUFFER_BYTES / 2) {
            flush(batch, out);
        }
    }

    private static boolean addIfSmall(Blocks.@Nullable Run run, int partition, ByteWriter batch) {
        if (run == null || run.size(partition) > BUFFER_BYTES / 4) {
            return false;
        }
        batch.writeLong(run.size(partition));
        batch.writeRaw(requireNonNull(run.bytes()), (int) run.offsets()[partition], (int) run.size(partition));
        return true;
    }

    private static boolean addIfEmpty(Blocks blocks, int partition, ByteWriter batch) {
        boolean empty = blocks.size(partition) == 0;
        if (empty) {
            batch.writeLong(0);
        }
        return empty;
    }

    private static void flush(ByteWriter batch, OutputStream out) throws IOException {
        out.write(batch.array(), 0, batch.size());
        batch.truncate(0);
    }
}
