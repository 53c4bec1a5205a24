package dev.bobbin.yarn.master;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Refusal;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.StartupCache;
import dev.bobbin.common.Threads;
import dev.bobbin.common.net.Endpoint;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.program.Program;
import dev.bobbin.common.program.Submission;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.wire.MessageCodec;
import dev.bobbin.engine.file.Installer;
import dev.bobbin.executor.JvmLaunch;
import dev.bobbin.executor.JvmMemory;
import dev.bobbin.executor.JvmSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * In cluster mode the program runs in a JVM of its own, as a child of the master. So it ends exactly as it would under
 * {@code java}, whether by return, exception, exit, halt or a full heap, and the master is left to report it.
 */
public final class HostedProgram {
    /** Where the program leaves the exception that its main method threw, and the failure of its first failed job. */
    private static final Path THROWN = Path.of("__thrown");

    private static final Path FIRST_FAILURE = Path.of("__first-failure");

    private static volatile @Nullable Order current;

    /** The program with all its settings, which is staged with its files, as it may be too large for YARN to store. */
    public record Staged(Program program, Map<String, String> settings) {
        public static final MessageCodec<Staged> CODEC = new MessageCodec<>(Staged.class);
        public static final String FILE_NAME = "program";
    }

    /** What the program's JVM is told. */
    record Order(Endpoint master, long masterProcess, byte[] keytab) {
        static final MessageCodec<Order> CODEC = new MessageCodec<>(Order.class);
    }

    private HostedProgram() {}

    /** In the master: runs the program, whose output goes to this container's logs. */
    static Outcome run(Order order, Settings settings) throws IOException, InterruptedException {
        var setup = JvmSetup.ofDriver(settings);
        var launch = new JvmLaunch(
                StartupCache.CORE,
                setup.options(JvmMemory.ofDriver(settings)),
                setup.environment(Map.of()),
                HostedProgram.class.getName(),
                Order.CODEC.toText(order));
        int status = launch.start(new ProcessBuilder().inheritIO(), Path.of(System.getProperty("java.io.tmpdir")))
                .waitFor();
        var outcome = status == 1 && Files.exists(THROWN)
                ? Outcome.failure(Files.readString(THROWN))
                : Outcome.ofExitCode(status);
        return outcome.after(Files.exists(FIRST_FAILURE) ? Files.readString(FIRST_FAILURE) : "");
    }

    /** In the program's JVM. */
    public static void main(String[] args) throws Exception {
        var order = Order.CODEC.fromText(JvmLaunch.readInput());
        current = order;
        Threads.start("lifeline", () -> dieWithMaster(order.masterProcess()));
        var staged = Staged.CODEC.fromText(Files.readString(Path.of(ContainerImage.PROGRAM, Staged.FILE_NAME)));
        Submission submission;
        try {
            submission = new Submission(
                    staged.program(),
                    Installer.install(staged.program().items(), Scratch.inTemporaryDirectory(), true),
                    Settings.of(staged.settings()));
        } catch (BobbinException e) {
            refuse(e);
            return;
        }
        var _ = submission.firstFailure().thenAccept(failure -> note(FIRST_FAILURE, failure));
        try {
            submission.run(thrown -> note(THROWN, Outcome.ofException(thrown).reason()));
        } catch (Refusal e) {
            refuse(e);
        }
    }

    private static void refuse(BobbinException reason) {
        note(THROWN, String.valueOf(reason.getMessage()));
        note(FIRST_FAILURE, String.valueOf(reason.getMessage()));
        Console.say(String.valueOf(reason.getMessage()));
        System.exit(reason instanceof Program.MissingClassException ? Program.MissingClassException.EXIT_CODE : 1);
    }

    private static void note(Path file, String text) {
        try {
            Files.write(file, text.getBytes(UTF_8));
        } catch (IOException _) {
            // It is on stderr too.
        }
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
