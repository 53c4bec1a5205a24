package dev.bobbin.engine.block;

import dev.bobbin.common.net.Connection;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Connections to the other executors' {@link BlockServer}s, kept from one task to the next. */
public final class BlockClient {
    private static final int MAX_IDLE = 256;
    /** Firewalls drop idle connections without a word, though not this soon. */
    private static final long LONGEST_IDLE_NANOS = Duration.ofSeconds(30).toNanos();

    /** A connection that one task has the use of. */
    static final class Line implements Closeable {
        final int executor;
        final DataInputStream in;
        private final Socket socket;
        private long idleSince;

        private Line(int executor, Socket socket) throws IOException {
            this.executor = executor;
            this.socket = socket;
            this.in =
                    new DataInputStream(new BufferedInputStream(socket.getInputStream(), BlockServer.BUFFER_BYTES / 4));
        }

        void request(int partition, List<Long> tasks) throws IOException {
            var request = ByteBuffer.allocate(2 * Integer.BYTES + tasks.size() * Long.BYTES);
            request.putInt(partition).putInt(tasks.size());
            tasks.forEach(request::putLong);
            socket.getOutputStream().write(request.array());
        }

        long nextBlockSize() throws IOException {
            long size = in.readLong();
            if (size == BlockServer.UNREADABLE) {
                throw new IOException(in.readUTF());
            }
            return size;
        }

        @Override
        public void close() {
            Connection.closeQuietly(socket);
        }
    }

    private final Secret secret;
    private final Duration timeout;
    /** Longest idle first. */
    private final List<Line> idle = new ArrayList<>();

    public BlockClient(Secret secret, Duration timeout) {
        this.secret = secret;
        this.timeout = timeout;
    }

    Line borrow(Peer peer) throws IOException {
        synchronized (idle) {
            while (!idle.isEmpty() && System.nanoTime() - idle.getFirst().idleSince > LONGEST_IDLE_NANOS) {
                idle.removeFirst().close();
            }
            for (int i = idle.size() - 1; i >= 0; i--) {
                if (idle.get(i).executor == peer.executor()) {
                    return idle.remove(i);
                }
            }
        }
        var endpoint = new Endpoint(peer.host(), peer.blockPort(), secret);
        return new Line(peer.executor(), endpoint.dial(Role.BLOCK_READER, timeout));
    }

    /** Takes back a connection whose answer has been read to its end. */
    void giveBack(Line line) {
        synchronized (idle) {
            line.idleSince = System.nanoTime();
            idle.add(line);
            if (idle.size() > MAX_IDLE) {
                idle.removeFirst().close();
            }
        }
    }
}
