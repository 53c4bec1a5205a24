package dev.bobbin.common.cluster;

/** One driver's source of executors. Calls return at once, except for {@link #close}. */
public interface ExecutorSupply {
    /** Executors that end are replaced until the target changes. A lower target stops no executor. */
    void request(Demand demand);

    /** Stops one executor. It is replaced unless the target was lowered first. */
    void release(int executor);

    /** Stops all executors. */
    void close();
}
