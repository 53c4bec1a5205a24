package dev.bobbin.yarn.master;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.cluster.ExecutorSupply;
import dev.bobbin.common.cluster.SupplyEvents;
import dev.bobbin.common.net.Connection;
import dev.bobbin.common.program.Outcome;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.file.Tokens;
import dev.bobbin.yarn.master.FromMaster.Ended;
import dev.bobbin.yarn.master.FromMaster.SupplyFailed;
import dev.bobbin.yarn.master.ToMaster.ClosePool;
import dev.bobbin.yarn.master.ToMaster.Finish;
import dev.bobbin.yarn.master.ToMaster.OpenPool;
import dev.bobbin.yarn.master.ToMaster.Release;
import dev.bobbin.yarn.master.ToMaster.Request;
import java.io.IOException;
import java.net.Socket;
import java.util.Optional;

/** The master's end of its connection with a driver. */
final class DriverLink implements SupplyEvents {
    private final Connection<ToMaster, FromMaster> connection;

    private final Settings settings;

    DriverLink(Socket socket, Settings settings) throws IOException {
        this.settings = settings;
        connection = new Connection<>(socket, ToMaster.class, FromMaster.class, settings.get(Keys.NETWORK_TIMEOUT));
    }

    /** Serves the driver until it says how its program ended, or throws when it is gone. Its executors go with it. */
    Outcome serve(Negotiator negotiator) throws IOException {
        ExecutorSupply pool = null;
        try {
            while (true) {
                switch (connection.receive()) {
                    case OpenPool(var launch) -> pool = negotiator.openPool(launch, this);
                    case Request(var demand) -> requireNonNull(pool).request(demand);
                    case Release(int executor) -> requireNonNull(pool).release(executor);
                    case ToMaster.ReplaceTokens(byte[] tokens) -> {
                        // Hadoop must know that it is secured before it logs in.
                        var _ = YarnSetup.configuration(settings);
                        Tokens.adopt(tokens);
                    }
                    case ClosePool() -> requireNonNull(pool).close();
                    case Finish(var outcome) -> {
                        return outcome;
                    }
                }
            }
        } finally {
            Optional.ofNullable(pool).ifPresent(ExecutorSupply::close);
            connection.abort();
        }
    }

    @Override
    public void ended(ExecutorExit exit) {
        connection.send(new Ended(exit));
    }

    @Override
    public void notice(String message) {
        connection.send(new FromMaster.Notice(message));
    }

    @Override
    public void failed(String reason) {
        connection.send(new SupplyFailed(reason));
    }
}
