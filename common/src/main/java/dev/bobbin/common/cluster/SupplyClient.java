package dev.bobbin.common.cluster;

import dev.bobbin.common.net.Listener;
import java.io.IOException;

/** The driver as a supply sees it. */
public interface SupplyClient extends SupplyEvents {
    /**
     * Opens the driver's one port, which executors are to call. A supply calls this once, while it is being opened.
     *
     * @param host a name of this machine that the cluster can reach, used unless the user has given one
     */
    Listener listen(String host) throws IOException;
}
