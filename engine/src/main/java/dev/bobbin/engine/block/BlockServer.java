package dev.bobbin.engine.block;

import dev.bobbin.common.net.Listener;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * Serves an executor's blocks to the others. A request is a partition and a list of block numbers. The answer has, for
 * each in turn, the block's size and its bytes, or else {@link #UNREADABLE} and the reason.
 */
public final class BlockServer implements Listener.Handler {
    static final long UNREADABLE = -1;
    static final int BUFFER_BYTES = 64 << 10;

    private final BlockStore store;

    public BlockServer(BlockStore store) {
        this.store = store;
    }

    @Override
    public void serve(Socket socket) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
        var buffer = new byte[BUFFER_BYTES];
        // It ends in an exception, when the reader hangs up.
        while (true) {
            int partition = in.readInt();
            var numbers = ByteBuffer.wrap(in.readNBytes(in.readInt() * Long.BYTES));
            while (numbers.hasRemaining()) {
                send(numbers.getLong(), partition, out, buffer);
            }
            out.flush();
        }
    }

    private void send(long number, int partition, DataOutputStream out, byte[] buffer) throws IOException {
        Blocks blocks;
        Blocks.Sender sender;
        try {
            blocks = store.get(number);
            sender = blocks.sender(partition);
        } catch (IOException e) {
            out.writeLong(UNREADABLE);
            out.writeUTF(String.valueOf(e.getMessage()));
            return;
        }
        try (sender) {
            out.writeLong(blocks.size(partition));
            sender.sendTo(out, buffer);
        }
    }
}
