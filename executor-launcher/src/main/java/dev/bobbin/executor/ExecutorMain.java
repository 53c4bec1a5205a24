package dev.bobbin.executor;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.Installation;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.Threads;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.net.Listener;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.Hello;
import dev.bobbin.common.protocol.ToExecutor;
import dev.bobbin.common.protocol.ToExecutor.Parcel;
import dev.bobbin.common.protocol.ToExecutor.Welcome;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.block.BlockClient;
import dev.bobbin.engine.block.BlockServer;
import dev.bobbin.engine.file.Installer;
import dev.bobbin.engine.task.TaskRunner;
import dev.bobbin.engine.task.Workshop;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The executor process. It lives exactly as long as its connection to the driver. */
public final class ExecutorMain {
    /** Directories for scratch files, separated by commas. YARN sets it for every container. */
    static final String SCRATCH_VARIABLE = "LOCAL_DIRS";

    static final int OUT_OF_MEMORY = 52;
    private static final int CRASHED = 50;

    private ExecutorMain() {}

    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler(ExecutorMain::uncaught);
        int status = run(JvmLaunch.readInput());
        // The program's shutdown hooks get a moment, but cannot keep the process alive.
        Threads.start("exit", () -> System.exit(status));
        LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
        Runtime.getRuntime().halt(status);
    }

    /** Works as the executor that {@link JvmLaunch#input} describes, and returns the exit status. */
    public static int run(String input) {
        var order = ExecutorLaunch.Order.CODEC.fromText(input);
        var launch = order.launch();
        var timeout = Duration.ofMillis(launch.timeoutMillis());
        var secret = launch.driver().secret();
        try (var scratch = scratch();
                var driver = new Connection<>(
                        launch.driver().dial(Role.EXECUTOR, timeout), ToExecutor.class, ToDriver.class, timeout);
                var shuffles = Listener.open(order.host(), 0, secret)) {
            var welcome = (Welcome) driver.receive();
            var settings = Settings.of(welcome.settings());
            var installed = Installer.install(store(welcome.items(), scratch), scratch, Installation.isInContainer())
                    .behind(List.of(settings.get(Keys.EXECUTOR_CLASS_PATH)));
            var environment = new Environment(settings, new UserClassLoader(installed.classPath()), installed.files());
            var identity = new Workshop.Identity(
                    Integer.toString(order.executor()), order.executor(), launch.cores(), launch.heapMiB() << 20);
            var workshop = Workshop.of(identity, environment, scratch, new BlockClient(secret, timeout), driver::send);
            shuffles.handle(Role.BLOCK_READER, new BlockServer(workshop.blocks().store()));
            driver.send(new Hello(
                    order.executor(),
                    order.host(),
                    order.rack(),
                    launch.cores(),
                    shuffles.endpoint().port()));
            if (settings.get(Keys.FORWARD_OUTPUT)) {
                ForwardedOutput.install(driver::send);
            }
            obey(driver, workshop);
            return 0;
        } catch (IOException e) {
            Console.say(
                    "This executor cannot work with its driver: %s. The nodes must be able to reach %s and %s; or use --deploy-mode cluster."
                            .formatted(e.getMessage(), Keys.DRIVER_HOST.key(), Keys.DRIVER_PORT.key()));
            return 1;
        } catch (BobbinException e) {
            Console.say(String.valueOf(e.getMessage()));
            return 1;
        }
    }

    private static void obey(Connection<ToExecutor, ToDriver> driver, Workshop workshop) throws IOException {
        try (var runner = new TaskRunner(workshop)) {
            while (true) {
                runner.handle(driver.receive());
            }
        } catch (EOFException | SocketException _) {
            // The driver has closed or died. Either way there is nothing more to do.
        }
    }

    private static Scratch scratch() {
        var disks = System.getenv(SCRATCH_VARIABLE);
        return disks == null
                ? Scratch.inTemporaryDirectory()
                : new Scratch(Arrays.stream(disks.split(",")).map(Path::of).toList());
    }

    private static List<Item> store(List<Parcel> parcels, Scratch scratch) throws IOException {
        var items = new ArrayList<Item>();
        for (var parcel : parcels) {
            var item = parcel.item();
            // The file keeps its name, whose ending says how to unpack it.
            items.add(
                    parcel.there()
                            ? item
                            : item.at(Files.write(
                                            scratch.newDirectory("item")
                                                    .resolve(Path.of(item.path())
                                                            .getFileName()
                                                            .toString()),
                                            parcel.content())
                                    .toString()));
        }
        return items;
    }

    /** Without one of Bobbin's threads the executor would hang, so it ends, and is replaced. */
    private static void uncaught(Thread thread, Throwable thrown) {
        try {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            thrown.printStackTrace(System.err);
        } finally {
            if (thread.getName().startsWith("bobbin-") || thread.getName().equals("main")) {
                Runtime.getRuntime().halt(thrown instanceof OutOfMemoryError ? OUT_OF_MEMORY : CRASHED);
            }
        }
    }
}
