package dev.bobbin.common.cluster;

/** What a supply reports, from any thread. */
public interface SupplyEvents {
    /** An executor that was not released has ended, or could not be started. */
    void ended(ExecutorExit exit);

    /** Something that the user should hear, such as why executors are slow to come. */
    void notice(String message);

    /** There will be no more executors. */
    void failed(String reason);
}
