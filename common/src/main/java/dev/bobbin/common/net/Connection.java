package dev.bobbin.common.net;

import dev.bobbin.common.Mailbox;
import dev.bobbin.common.Threads;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.common.wire.MessageCodec;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;

/**
 * Typed messages in both directions, in order. Sending never blocks, and all that is waiting goes out in one write. An
 * idle end sends heartbeats, so silence means that the peer is frozen or cut off.
 *
 * @param <I> what arrives
 * @param <O> what is sent
 */
public final class Connection<I, O> implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    /** In place of a frame's length. */
    private static final int HEARTBEAT = -1;

    private static final int HEARTBEATS_PER_TIMEOUT = 6;
    private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(2);

    private final Socket socket;
    private final DataInputStream in;
    private final MessageCodec<I> incoming;
    private final MessageCodec<O> outgoing;
    private final Mailbox<O> unsent = new Mailbox<>();
    private final Thread writer;
    private final byte[] smallFrame = new byte[1024];

    /** @param timeout the longest silence to accept. Both ends must use the same. */
    public Connection(Socket socket, Class<I> incoming, Class<O> outgoing, Duration timeout) throws IOException {
        this.socket = socket;
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
        this.incoming = new MessageCodec<>(incoming);
        this.outgoing = new MessageCodec<>(outgoing);
        socket.setSoTimeout(Endpoint.millis(timeout));
        long heartbeatNanos = timeout.toNanos() / HEARTBEATS_PER_TIMEOUT;
        // The accepting side may have thousands of these.
        writer = Thread.currentThread().isVirtual()
                ? Threads.startVirtual("writer", () -> writeAll(heartbeatNanos))
                : Threads.start("writer", () -> writeAll(heartbeatNanos));
    }

    /** Queues a message. On a broken connection it is dropped, and {@link #receive} tells of the break. */
    public void send(O message) {
        unsent.put(message);
    }

    public void sendAll(List<O> messages) {
        unsent.putAll(messages);
    }

    /**
     * Waits for the next message. Only one thread may call it.
     *
     * @throws SocketTimeoutException if the peer has been silent too long
     */
    public I receive() throws IOException {
        int length;
        do {
            length = in.readInt();
        } while (length == HEARTBEAT);
        if (length < 0 || length > ByteWriter.MAX_SIZE) {
            throw new StreamCorruptedException("A frame cannot have " + length + " bytes");
        }
        byte[] frame = length <= smallFrame.length ? smallFrame : new byte[length];
        in.readFully(frame, 0, length);
        try {
            return incoming.read(new ByteReader(frame, 0, length));
        } catch (RuntimeException e) {
            throw new IOException("A message is garbled", e);
        }
    }

    /** Sends what is queued, if the peer takes it soon, and closes. */
    @Override
    public void close() {
        unsent.close();
        Threads.join(writer, FLUSH_PATIENCE);
        abort();
    }

    /** Closes at once. */
    public void abort() {
        unsent.close();
        closeQuietly(socket);
    }

    public static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException _) {
            // Nothing more will be read or written, so there is nothing to lose.
        }
    }

    private void writeAll(long heartbeatNanos) {
        try {
            var buffer = new ByteWriter(BUFFER_BYTES);
            for (var batch = unsent.take(heartbeatNanos); batch != null; batch = unsent.take(heartbeatNanos)) {
                if (batch.isEmpty()) {
                    buffer.writeInt(HEARTBEAT);
                }
                for (O message : batch) {
                    int start = buffer.size();
                    buffer.writeInt(0);
                    outgoing.write(buffer, message);
                    buffer.overwriteInt(start, buffer.size() - start - Integer.BYTES);
                    if (buffer.size() >= BUFFER_BYTES / 2) {
                        buffer = flush(buffer);
                    }
                }
                buffer = flush(buffer);
            }
        } catch (IOException _) {
            // The reader still gets what the peer sent before it went, and then the break.
            unsent.close();
        } catch (RuntimeException | Error e) {
            abort();
            throw e;
        }
    }

    private ByteWriter flush(ByteWriter buffer) throws IOException {
        socket.getOutputStream().write(buffer.array(), 0, buffer.size());
        buffer.truncate(0);
        return buffer.array().length > BUFFER_BYTES ? new ByteWriter(BUFFER_BYTES) : buffer;
    }
}
