package dev.bobbin.common.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;

/** Where a {@link Listener} is, and how to get in. */
public record Endpoint(String host, int port, Secret secret) {
    /** Time for three tries by TCP. A firewall that drops packets is then reported, and not waited out. */
    private static final int CONNECT_MILLIS = 6000;

    /** Connects and completes the handshake. The socket's reads time out after {@code timeout}. */
    public Socket dial(Role role, Duration timeout) throws IOException {
        var socket = new Socket(java.net.Proxy.NO_PROXY);
        try {
            socket.connect(new InetSocketAddress(host, port), Math.min(millis(timeout), CONNECT_MILLIS));
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(millis(timeout));
            var line = TlsSocket.over(socket, secret, true);
            Handshake.call(line, secret, role);
            return line;
        } catch (IOException e) {
            socket.close();
            throw new IOException("could not connect to " + this + " (" + e.getMessage() + ")", e);
        }
    }

    static int millis(Duration timeout) {
        return Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
