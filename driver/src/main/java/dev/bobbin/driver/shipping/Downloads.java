package dev.bobbin.driver.shipping;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;

/** Fetches files over HTTP. */
final class Downloads {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(8);

    private final HttpClient client = HttpClient.newBuilder()
            .followRedirects(HttpClient.Redirect.NORMAL)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
    private final Duration timeout;

    Downloads(Duration timeout) {
        this.timeout = timeout;
    }

    Path fetch(URI address, Path target) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(address).timeout(timeout);
        if (address.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(address.getUserInfo().getBytes(UTF_8)));
        }
        try {
            int status = client.send(request.build(), HttpResponse.BodyHandlers.ofFile(target))
                    .statusCode();
            if (status != HttpURLConnection.HTTP_OK) {
                throw new IOException("the server answers with status " + status);
            }
            return target;
        } catch (ConnectException e) {
            throw new IOException("the server cannot be reached", e);
        }
    }
}
