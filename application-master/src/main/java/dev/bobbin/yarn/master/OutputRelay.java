package dev.bobbin.yarn.master;

import dev.bobbin.common.Installation;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.net.Listener;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.YarnKeys;
import dev.bobbin.yarn.master.ToClient.Output;
import dev.bobbin.yarn.master.ToClient.ProgramEnded;
import dev.bobbin.yarn.master.ToClient.Receipt;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends the container's stdout and stderr to the attached client as they grow. They are read from the log files, so a
 * slow or absent client never holds the program up, and the output of its child processes comes too.
 */
final class OutputRelay implements Listener.Handler {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final Duration POLL = Duration.ofMillis(20);
    /** How long after the registration a client may take to attach, if the program has ended meanwhile. */
    private static final Duration ATTACH_PATIENCE = Duration.ofSeconds(10);

    private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(5);

    private final Duration timeout;
    private final Path logs = Installation.containerLogs().orElseThrow();
    private final CompletableFuture<Long> attachDeadline = new CompletableFuture<>();
    private final CountDownLatch attached = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private final CountDownLatch delivered = new CountDownLatch(1);
    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();
    private volatile @Nullable Outcome outcome;

    OutputRelay(Settings settings) {
        timeout = settings.get(Keys.NETWORK_TIMEOUT);
        if (!settings.get(YarnKeys.WAIT)) {
            attachDeadline.complete(System.nanoTime());
        }
    }

    /** Only from now on can a client find this master. */
    void registered() {
        attachDeadline.complete(System.nanoTime() + ATTACH_PATIENCE.toNanos());
    }

    /** Returns the outcome once the client has it and all the output, or is not going to. */
    Outcome deliver(Outcome ending) throws InterruptedException {
        outcome = ending;
        ended.countDown();
        if (attached.await(attachDeadline.join() - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            delivered.await();
        } else {
            cleanedUp.complete(false);
        }
        return ending;
    }

    boolean awaitCleanUpByClient() {
        return cleanedUp
                .completeOnTimeout(false, CLEAN_UP_PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void serve(Socket socket) throws IOException {
        attached.countDown();
        try (var client = new Connection<>(socket, Receipt.class, ToClient.class, timeout);
                var stdout = new FileInputStream(logs.resolve("stdout").toFile());
                var stderr = new FileInputStream(logs.resolve("stderr").toFile())) {
            while (true) {
                // Read first, so that nothing can be written between an empty read and the end.
                var ending = outcome;
                boolean sentOut = forward(stdout, false, client);
                boolean sentErr = forward(stderr, true, client);
                if (!sentOut && !sentErr) {
                    if (ending != null) {
                        client.send(new ProgramEnded(ending));
                        break;
                    }
                    var _ = ended.await(POLL.toNanos(), TimeUnit.NANOSECONDS);
                }
            }
            delivered.countDown();
            client.receive();
            cleanedUp.complete(true);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            delivered.countDown();
            cleanedUp.complete(false);
        }
    }

    private static boolean forward(InputStream log, boolean stderr, Connection<Receipt, ToClient> client)
            throws IOException {
        byte[] bytes = log.readNBytes(Math.min(log.available(), CHUNK_BYTES));
        if (bytes.length > 0) {
            client.send(new Output(stderr, bytes));
            client.receive();
        }
        return bytes.length > 0;
    }
}
