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
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A driver's end of its connection with the master. What it wants is told to each master that calls, since a lost one
 * may be replaced.
 */
public final class RemoteSupply implements ExecutorSupply {
    private final ExecutorLaunch launch;
    private final Duration timeout;
    private final SupplyEvents events;

    // Guarded by `this`.
    private ToMaster wish = new Request(Demand.NONE);
    private @Nullable Outcome outcome;
    private @Nullable ToMaster tokens;
    private @Nullable Connection<FromMaster, ToMaster> connection;

    public RemoteSupply(ExecutorLaunch launch, Settings settings, SupplyEvents events) {
        this.launch = launch;
        this.timeout = settings.get(Keys.NETWORK_TIMEOUT);
        this.events = events;
    }

    /** Talks to the master on this socket, and returns when the connection has ended. */
    public void serve(Socket socket) {
        try (socket;
                var opened = new Connection<>(socket, FromMaster.class, ToMaster.class, timeout)) {
            synchronized (this) {
                connection = opened;
                opened.sendAll(List.of(new OpenPool(launch), wish));
                Optional.ofNullable(tokens).ifPresent(opened::send);
                Optional.ofNullable(outcome).ifPresent(this::finish);
            }
            while (true) {
                switch (opened.receive()) {
                    case Ended(var exit) -> events.ended(exit);
                    case FromMaster.Notice(var message) -> events.notice(message);
                    case SupplyFailed(var reason) -> events.failed(reason);
                }
            }
        } catch (IOException _) {
            // YARN will say what became of the master.
        }
    }

    public synchronized boolean wasEverConnected() {
        return connection != null;
    }

    public synchronized void replaceTokens(byte[] packed) {
        tokens = new ToMaster.ReplaceTokens(packed);
        send(tokens);
    }

    public synchronized void finish(Outcome ending) {
        outcome = ending;
        send(new Finish(ending));
    }

    @Override
    public synchronized void request(Demand demand) {
        if (!(wish instanceof ClosePool)) {
            wish = new Request(demand);
            send(wish);
        }
    }

    @Override
    public void release(int executor) {
        send(new Release(executor));
    }

    @Override
    public synchronized void close() {
        wish = new ClosePool();
        send(wish);
    }

    private synchronized void send(ToMaster message) {
        if (connection != null) {
            connection.send(message);
        }
    }
}
