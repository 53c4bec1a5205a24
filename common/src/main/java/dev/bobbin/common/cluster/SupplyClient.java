package dev.bobbin.common.cluster;

import dev.bobbin.common.net.Listener;
import dev.bobbin.common.program.Item;
import java.io.IOException;
import java.util.List;

/** The driver as a supply sees it. */
public interface SupplyClient extends SupplyEvents {
    /**
     * Opens the driver's one port, which executors are to call. A supply calls this once, while it is being opened.
     *
     * @param host a name of this machine that the cluster can reach, used unless the user has given one
     */
    Listener listen(String host, boolean clusterIsSecured) throws IOException;

    /** Gives all executors, and every later one, these Hadoop tokens in place of those that they have. */
    void replaceTokens(byte[] tokens);

    /** Says, while the supply is being opened, where executors will find these items. The driver sends them the rest. */
    void placed(List<Item> items);
}
