package dev.bobbin.common.cluster;

import java.util.List;

/** One driver's source of executors. Calls return at once, except for {@link #close}. */
public interface ExecutorSupply {
    /** Executors that end are replaced until the target changes. A lower target stops no executor. */
    void request(Demand demand);

    /** Stops one executor. It is replaced unless the target was lowered first. */
    void release(int executor);

    /** Where each executor finds the program's jars. If this is empty, the driver sends them. */
    List<String> jarsOnExecutors();

    /** Stops all executors. */
    void close();
}
