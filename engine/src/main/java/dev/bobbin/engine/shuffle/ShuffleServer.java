package dev.bobbin.engine.shuffle;

import dev.bobbin.common.net.Listener;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;

/**
 * Serves an executor's map outputs to the others. A request is a partition and a list of tasks. The answer has, for
 * each task in turn, the block's size and its bytes, or else {@link #UNREADABLE} and the reason.
 */
public final class ShuffleServer implements Listener.Handler {
    static final long UNREADABLE = -1;
    static final int BUFFER_BYTES = 64 << 10;

    private final ShuffleStore store;

    public ShuffleServer(ShuffleStore store) {
        this.store = store;
    }

    @Override
    public void serve(Socket socket) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
        // It ends in an exception, when the reader hangs up.
        while (true) {
            int partition = in.readInt();
            var tasks = new long[in.readInt()];
            for (int i = 0; i < tasks.length; i++) {
                tasks[i] = in.readLong();
            }
            for (long task : tasks) {
                sendBlock(task, partition, out);
            }
            out.flush();
        }
    }

    private void sendBlock(long task, int partition, DataOutputStream out) throws IOException {
        long size;
        InputStream block;
        try {
            var output = store.get(task);
            size = output.size(partition);
            block = size == 0 ? InputStream.nullInputStream() : output.open(partition);
        } catch (IOException e) {
            out.writeLong(UNREADABLE);
            out.writeUTF(String.valueOf(e.getMessage()));
            return;
        }
        try (block) {
            out.writeLong(size);
            if (size > 0) {
                block.transferTo(out);
            }
        }
    }
}
