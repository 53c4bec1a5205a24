package dev.bobbin.yarn.master;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The logs of a container, as its NodeManager serves them. The node is the address of its web server. */
public record NodeLogs(String node, String container) {
    private static final int TIMEOUT_MILLIS = 3000;
    private static final int FIRST_WINDOW_BYTES = 16 << 10;

    /** Copies a file from an offset to its present end, and returns that. It throws if the node does not have the file. */
    public long copy(String file, long from, OutputStream out, Configuration configuration) throws IOException {
        // A node serves only a whole file or its end.
        for (long window = from == 0 ? LogEnvelope.WHOLE : FIRST_WINDOW_BYTES; ; ) {
            var envelope = fetch(file, new LogEnvelope(from, window, out), window, configuration);
            if (envelope.length() - window <= from) {
                return envelope.reached();
            }
            window = 2 * (envelope.length() - from);
        }
    }

    /** Returns about the last few thousand bytes of a file. */
    public String tail(String file, Configuration configuration) throws IOException {
        long length = fetch(file, new LogEnvelope(0, 1, OutputStream.nullOutputStream()), 1, configuration)
                .length();
        var tail = new ByteArrayOutputStream();
        copy(file, Math.max(0, length - FIRST_WINDOW_BYTES / 4), tail, configuration);
        return tail.toString(UTF_8);
    }

    private LogEnvelope fetch(String file, LogEnvelope envelope, long window, Configuration configuration)
            throws IOException {
        var address = "%s://%s/ws/v1/node/containers/%s/logs/%s?user.name=%s%s"
                .formatted(
                        YarnConfiguration.useHttps(configuration) ? "https" : "http",
                        node,
                        container,
                        file,
                        URLEncoder.encode(UserGroupInformation.getCurrentUser().getShortUserName(), UTF_8),
                        window == LogEnvelope.WHOLE ? "" : "&size=-" + window);
        var connection = (HttpURLConnection) URI.create(address).toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setInstanceFollowRedirects(false);
        try (var in = connection.getInputStream()) {
            in.transferTo(envelope);
        }
        if (envelope.length() < 0) {
            throw new FileNotFoundException(node + " has no " + file + " of " + container);
        }
        return envelope;
    }
}
