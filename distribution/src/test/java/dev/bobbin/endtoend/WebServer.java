package dev.bobbin.endtoend;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** Serves a directory on loopback. */
record WebServer(HttpServer server) implements AutoCloseable {
    static WebServer of(Path directory) {
        var server = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                directory,
                SimpleFileServer.OutputLevel.NONE);
        server.start();
        return new WebServer(server);
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
