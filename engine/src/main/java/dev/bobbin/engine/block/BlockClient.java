package dev.bobbin.engine.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.net.Connection;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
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
    static final class Line implements Closeable, BlockReader.Input {
        final int executor;
        private final Socket socket;
        private long idleSince;

        // Not a BufferedInputStream, whose lock costs more than a small block does.
        private final ByteBuffer buffer =
                ByteBuffer.allocate(BlockServer.BUFFER_BYTES / 4).limit(0);
        private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES);

        private Line(int executor, Socket socket) {
            this.executor = executor;
            this.socket = socket;
        }

        void request(int partition, byte[] numbers) throws IOException {
            var request = ByteBuffer.allocate(2 * Integer.BYTES + numbers.length)
                    .putInt(partition)
                    .putInt(numbers.length)
                    .put(numbers);
            socket.getOutputStream().write(request.array());
        }

        long nextBlockSize() throws IOException {
            readFully(word.array(), Long.BYTES);
            long size = word.getLong(0);
            if (size < 0) {
                var reason = new byte[Math.toIntExact(-size)];
                readFully(reason, reason.length);
                throw new IOException(new String(reason, UTF_8));
            }
            return size;
        }

        @Override
        public void readFully(byte[] bytes, int length) throws IOException {
            int filled = Math.min(length, buffer.remaining());
            buffer.get(bytes, 0, filled);
            if (filled < length) {
                readOn(bytes, filled, length - filled);
            }
        }

        private void readOn(byte[] bytes, int offset, int length) throws IOException {
            var in = socket.getInputStream();
            if (length >= buffer.capacity()) {
                new DataInputStream(in).readFully(bytes, offset, length);
                return;
            }
            for (buffer.clear().limit(0); buffer.limit() < length; ) {
                int count = in.read(buffer.array(), buffer.limit(), buffer.capacity() - buffer.limit());
                if (count < 0) {
                    throw new EOFException("the connection ended");
                }
                buffer.limit(buffer.limit() + count);
            }
            buffer.get(bytes, offset, length);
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
