package dev.bobbin.common.cluster;

import dev.bobbin.common.program.Item;
import dev.bobbin.common.settings.Master;
import dev.bobbin.common.settings.Settings;
import java.util.List;

/** A service that gives drivers their executors. */
public interface ClusterManager {
    boolean handles(Master master);

    /** Opens a supply, or throws {@link dev.bobbin.BobbinException} if the cluster cannot be reached or refuses. */
    ExecutorSupply open(Settings settings, List<Item> items, SupplyClient driver);
}
