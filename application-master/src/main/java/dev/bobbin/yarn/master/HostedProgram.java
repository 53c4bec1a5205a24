package dev.bobbin.yarn.master;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.StartupCache;
import dev.bobbin.common.Threads;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.executor.JvmLaunch;
import dev.bobbin.executor.JvmMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * In cluster mode the program runs in a JVM of its own, as a child of the master. So it ends exactly as it would under
 * {@code java}, whether by return, exception, exit, halt or a full heap, and the master is left to report it.
 */
public final class HostedProgram {
    /** Where the program leaves the exception that its main method threw. */
    private static final Path FAILURE = Path.of("bobbin-failure.txt");

    private static volatile @Nullable Order current;

    /** What the program's JVM is told. */
    record Order(
            Program program,
            Map<String, String> settings,
            Endpoint master,
            long masterProcess,
            List<String> jarsOnExecutors) {
        static final MessageCodec<Order> CODEC = new MessageCodec<>(Order.class);
    }

    private HostedProgram() {}

    /** In the master: runs the program, whose output goes to this container's logs. */
    static Outcome run(Order order) throws IOException, InterruptedException {
        var settings = Settings.of(order.settings());
        var options = JvmMemory.ofDriver(settings).jvmOptions(settings, Keys.DRIVER_JAVA_OPTIONS);
        var launch = new JvmLaunch(
                StartupCache.CORE, options, Map.of(), HostedProgram.class.getName(), Order.CODEC.toText(order));
        int status = launch.start(new ProcessBuilder().inheritIO(), Path.of(System.getProperty("java.io.tmpdir")))
                .waitFor();
        return status == 1 && Files.exists(FAILURE)
                ? Outcome.failure(Files.readString(FAILURE))
                : Outcome.ofExitCode(status);
    }

    /** In the program's JVM. */
    public static void main(String[] args) throws Exception {
        var order = Order.CODEC.fromText(JvmLaunch.readInput());
        current = order;
        Threads.start("lifeline", () -> dieWithMaster(order.masterProcess()));
        new Submission(order.program(), Settings.of(order.settings())).run(thrown -> {
            try {
                Files.write(FAILURE, Outcome.ofException(thrown).reason().getBytes(UTF_8));
            } catch (IOException _) {
                // It is on stderr too.
            }
        });
    }

    /** If the master is killed, YARN takes its container for gone and stops nothing else in it. */
    private static void dieWithMaster(long master) {
        while (ProcessHandle.current()
                .parent()
                .filter(parent -> parent.pid() == master)
                .isPresent()) {
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
    }

    static Optional<Order> current() {
        return Optional.ofNullable(current);
    }
}
