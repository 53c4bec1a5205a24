package dev.bobbin.common.net;

import dev.bobbin.common.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** A port. Each caller that proves the secret is handed, on a thread of its own, to the handler for its role. */
public final class Listener implements AutoCloseable {
    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(30);
    /** Also the most callers that may be unproven at once. Beyond that, the one that has dawdled longest is dropped. */
    private static final int BACKLOG = 4096;

    /** Owns the socket, unless it throws. */
    @FunctionalInterface
    public interface Handler {
        void serve(Socket socket) throws IOException;
    }

    private final ServerSocket server;
    private final Endpoint endpoint;
    private final Map<Role, Handler> handlers = new ConcurrentHashMap<>();

    /** With the time of its call, oldest first. */
    private final SequencedMap<Socket, Long> unproven = new LinkedHashMap<>();

    private CompletableFuture<Boolean> expected = CompletableFuture.completedFuture(true);

    private Listener(ServerSocket server, Endpoint endpoint) {
        this.server = server;
        this.endpoint = endpoint;
    }

    /**
     * Listens on a port, or with 0 on any, of the address that {@code host} names. Debian maps a machine's own name to loopback, though
     * its peers do not, so for such a name it listens on every address.
     */
    public static Listener open(String host, int port, Secret secret) throws IOException {
        var address = InetAddress.getByName(host);
        boolean onlyLocallyLoopback = address.isLoopbackAddress() && !host.matches("localhost(\\..*)?|[\\d.:]+");
        return open(host, new InetSocketAddress(onlyLocallyLoopback ? null : address, port), secret);
    }

    /** Listens on one address, and is called under another. */
    public static Listener open(String host, InetSocketAddress bound, Secret secret) throws IOException {
        var server = new ServerSocket(bound.getPort(), BACKLOG, bound.getAddress());
        var listener = new Listener(server, new Endpoint(host, server.getLocalPort(), secret));
        Threads.startVirtual("listener", listener::acceptAll);
        return listener;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public void handle(Role role, Handler handler) {
        handlers.put(role, handler);
    }

    /** Handles a role, and puts off {@link #close} until a caller has come in that role. */
    public synchronized void keepOpenFor(Role role, Handler handler) {
        var arrived = new CompletableFuture<Boolean>();
        expected = arrived;
        handle(role, socket -> {
            arrived.complete(true);
            handler.serve(socket);
        });
    }

    /** Stops accepting. Connections that were handed over live on. */
    @Override
    public synchronized void close() {
        var _ = expected.thenRun(() -> Connection.closeQuietly(server));
    }

    private void acceptAll() {
        while (!server.isClosed()) {
            try {
                var socket = server.accept();
                makeRoomFor(socket);
                Threads.startVirtual("connection", () -> admit(socket));
            } catch (IOException _) {
                // Closed, or out of file descriptors for now.
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        }
    }

    private void makeRoomFor(Socket socket) {
        long now = System.nanoTime();
        synchronized (unproven) {
            unproven.put(socket, now);
            while (unproven.size() > BACKLOG || now - unproven.firstEntry().getValue() > HANDSHAKE_TIMEOUT.toNanos()) {
                Connection.closeQuietly(unproven.pollFirstEntry().getKey());
            }
        }
    }

    private Role prove(Socket socket, Socket line) throws IOException {
        try {
            return Handshake.answer(line, endpoint.secret());
        } finally {
            synchronized (unproven) {
                unproven.remove(socket);
            }
        }
    }

    private void admit(Socket socket) {
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(Endpoint.millis(HANDSHAKE_TIMEOUT));
            var line = TlsSocket.over(socket, endpoint.secret(), false);
            var handler = handlers.getOrDefault(prove(socket, line), Socket::close);
            socket.setSoTimeout(0);
            handler.serve(line);
        } catch (IOException _) {
            Connection.closeQuietly(socket);
        }
    }
}
