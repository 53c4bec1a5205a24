package dev.bobbin.yarn.master;

import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.executor.ExecutorLaunch;
import dev.bobbin.yarn.master.FromMaster.Ended;
import dev.bobbin.yarn.master.FromMaster.SupplyFailed;
import dev.bobbin.yarn.master.ToMaster.ClosePool;
import dev.bobbin.yarn.master.ToMaster.Finish;
import dev.bobbin.yarn.master.ToMaster.OpenPool;
import dev.bobbin.yarn.master.ToMaster.Release;
import dev.bobbin.yarn.master.ToMaster.Request;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A driver's end of its connection with the master. What is said before the master is there waits for it. */
public final class RemoteSupply implements ExecutorSupply {
    private final Duration timeout;
    private final List<String> jars;
    private final SupplyEvents events;

    // Guarded by `this`.
    private final List<ToMaster> unsent = new ArrayList<>();
    private @Nullable Connection<FromMaster, ToMaster> connection;

    public RemoteSupply(ExecutorLaunch launch, Settings masterSettings, List<String> jars, SupplyEvents events) {
        this.timeout = masterSettings.get(Keys.NETWORK_TIMEOUT);
        this.jars = jars;
        this.events = events;
        unsent.add(new OpenPool(launch));
    }

    /** Talks to the master on this socket, and returns when the connection has ended. */
    public void serve(Socket socket) {
        try (socket) {
            var opened = new Connection<>(socket, FromMaster.class, ToMaster.class, timeout);
            synchronized (this) {
                opened.sendAll(unsent);
                unsent.clear();
                connection = opened;
            }
            while (true) {
                switch (opened.receive()) {
                    case Ended(var exit) -> events.ended(exit);
                    case SupplyFailed(var reason) -> events.failed(reason);
                }
            }
        } catch (IOException _) {
            disconnect();
        }
    }

    public synchronized boolean wasEverConnected() {
        return connection != null;
    }

    /** Sends what is waiting and hangs up. */
    public void disconnect() {
        Connection<?, ?> open;
        synchronized (this) {
            open = connection;
        }
        Optional.ofNullable(open).ifPresent(Connection::close);
    }

    public void finish(Outcome outcome) {
        send(new Finish(outcome));
    }

    @Override
    public void request(Demand demand) {
        send(new Request(demand));
    }

    @Override
    public void release(int executor) {
        send(new Release(executor));
    }

    @Override
    public List<String> jarsOnExecutors() {
        return jars;
    }

    @Override
    public void close() {
        send(new ClosePool());
    }

    private synchronized void send(ToMaster message) {
        if (connection == null) {
            unsent.add(message);
        } else {
            connection.send(message);
        }
    }
}
