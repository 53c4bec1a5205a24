package dev.bobbin.driver.backend;

import static java.util.Objects.requireNonNull;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Console;
import dev.bobbin.common.cluster.ClusterManager;
import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyClient;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.net.Listener;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.protocol.Throttle;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.Hello;
import dev.bobbin.common.protocol.ToExecutor;
import dev.bobbin.common.protocol.ToExecutor.Parcel;
import dev.bobbin.common.protocol.ToExecutor.Welcome;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Protections;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.scheduler.Event.Fault;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Executor processes, which register and then keep their cores until they are released. It knows no cluster manager. */
public final class CoarseGrainedBackend implements Backend {
    private final Settings settings;
    private final ClusterManager manager;
    private final List<Item> items;
    private final Map<String, Item> placed = new ConcurrentHashMap<>();
    private final CompletableFuture<Welcome> welcome = new CompletableFuture<>();
    private final Map<Integer, Connection<ToDriver, ToExecutor>> connections = new ConcurrentHashMap<>();

    private final Throttle output =
            new Throttle(printed -> (printed.stderr() ? System.err : System.out).writeBytes(printed.bytes()));

    // Guarded by `this`. A registration and the news of that executor's end may come in either order.
    private final BitSet registered = new BitSet();
    private final BitSet gone = new BitSet();
    private final FailedStarts failedStarts;
    private Demand demand = Demand.NONE;
    private List<ToExecutor> latestTokens = List.of();

    private volatile @Nullable Listener listener;
    private volatile @Nullable ExecutorSupply supply;

    public CoarseGrainedBackend(Settings settings, ClusterManager manager, List<Item> items) {
        this.settings = settings;
        this.manager = manager;
        this.items = items;
        this.failedStarts = new FailedStarts(settings);
    }

    @Override
    public void start(BackendEvents events) {
        try {
            supply = manager.open(settings, items, new Client(events));
            welcome.complete(new Welcome(settings.without(Keys.lists()).asMap(), parcels()));
        } catch (IOException e) {
            close();
            throw new BobbinException("Cannot read the program's files: " + e, e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void send(int executor, List<ToExecutor> messages) {
        var connection = connections.get(executor);
        if (connection != null) {
            connection.sendAll(messages);
        }
    }

    @Override
    public synchronized void request(Demand wanted) {
        demand = wanted;
        supply().request(failedStarts.withoutBadHosts(wanted));
    }

    @Override
    public void dismiss(int executor) {
        supply().release(executor);
        drop(executor);
    }

    @Override
    public void close() {
        // The supply first, or it would take the executors' exit for a crash and replace them.
        Optional.ofNullable(supply).ifPresent(ExecutorSupply::close);
        Optional.ofNullable(listener).ifPresent(Listener::close);
        connections.keySet().forEach(this::drop);
    }

    private List<Parcel> parcels() throws IOException {
        var parcels = new ArrayList<Parcel>();
        for (var item : items) {
            var there = item.isEverywhere() ? item : placed.get(item.name());
            parcels.add(
                    there != null
                            ? new Parcel(there, true, new byte[0])
                            : new Parcel(item, false, Files.readAllBytes(Path.of(item.path()))));
        }
        return parcels;
    }

    private synchronized void repeatRequest() {
        request(demand);
    }

    private ExecutorSupply supply() {
        return requireNonNull(supply);
    }

    private synchronized void drop(int executor) {
        gone.set(executor);
        Optional.ofNullable(connections.remove(executor)).ifPresent(Connection::abort);
    }

    private void serve(Socket socket, BackendEvents events) throws IOException {
        var timeout = settings.get(Keys.NETWORK_TIMEOUT);
        var connection = new Connection<>(socket, ToDriver.class, ToExecutor.class, timeout);
        try {
            connection.send(welcome.join());
            if (connection.receive() instanceof Hello hello && register(hello, connection, events)) {
                relay(hello.executor(), connection, events, timeout);
            }
        } finally {
            connection.abort();
        }
    }

    private synchronized boolean register(
            Hello hello, Connection<ToDriver, ToExecutor> connection, BackendEvents events) {
        if (gone.get(hello.executor())) {
            return false;
        }
        registered.set(hello.executor());
        failedStarts.started(hello.host());
        connections.put(hello.executor(), connection);
        connection.sendAll(latestTokens);
        events.received(hello.executor(), hello);
        return true;
    }

    private void relay(
            int executor, Connection<ToDriver, ToExecutor> connection, BackendEvents events, Duration timeout) {
        try {
            while (true) {
                var message = connection.receive();
                if (message instanceof ToDriver.Printed printed) {
                    output.accept(printed);
                } else {
                    events.received(executor, message);
                }
            }
        } catch (SocketTimeoutException _) {
            events.ended(
                    executor,
                    Fault.UNKNOWN,
                    "it was silent for %d s (%s)".formatted(timeout.toSeconds(), Keys.NETWORK_TIMEOUT.key()));
            dismiss(executor);
        } catch (IOException _) {
            connections.remove(executor);
            events.disconnected(executor);
            // A supply that is asked something looks at once, and so finds the loss sooner.
            repeatRequest();
        } catch (OutOfMemoryError _) {
            events.failed(
                    "The driver has no room for a task's result. Raise --driver-memory, or bring less to the driver.");
        }
    }

    private synchronized void executorEnded(ExecutorExit exit, BackendEvents events) {
        if (registered.get(exit.executor())) {
            events.ended(exit.executor(), exit.ownFault() ? Fault.APPLICATION : Fault.CLUSTER, exit.reason());
        } else if (exit.ownFault()) {
            failedStarts.failed(exit, !connections.isEmpty()).ifPresentOrElse(events::failed, this::repeatRequest);
        }
        drop(exit.executor());
    }

    private final class Client implements SupplyClient {
        private final BackendEvents events;

        Client(BackendEvents events) {
            this.events = events;
        }

        @Override
        public void replaceTokens(byte[] tokens) {
            synchronized (CoarseGrainedBackend.this) {
                latestTokens = List.of(new ToExecutor.ReplaceTokens(tokens));
                connections.values().forEach(connection -> connection.sendAll(latestTokens));
            }
        }

        @Override
        public Listener listen(String host, boolean clusterIsSecured) throws IOException {
            var opened = DriverPort.open(
                    settings, host, Secret.generate(clusterIsSecured || Protections.asksForTls(settings)));
            opened.handle(Role.EXECUTOR, socket -> serve(socket, events));
            listener = opened;
            return opened;
        }

        @Override
        public void placed(List<Item> there) {
            there.forEach(item -> placed.put(item.name(), item));
        }

        @Override
        public void notice(String message) {
            Console.say(message);
        }

        @Override
        public void ended(ExecutorExit exit) {
            executorEnded(exit, events);
        }

        @Override
        public void failed(String reason) {
            events.failed(reason);
        }
    }
}
