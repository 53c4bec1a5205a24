package dev.bobbin.driver.backend;

import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.protocol.ToExecutor;
import java.util.List;

/** Carries messages to and from executors. Apart from {@link #start}, only the event loop calls it. */
public interface Backend {
    /** Begins to bring executors, or throws {@link dev.bobbin.BobbinException} if it cannot. */
    void start(BackendEvents events);

    /** Messages for an executor that has gone are dropped. */
    void send(int executor, List<ToExecutor> messages);

    void request(Demand demand);

    void dismiss(int executor);

    void close();
}
