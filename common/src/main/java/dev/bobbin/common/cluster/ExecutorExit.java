package dev.bobbin.common.cluster;

/** How an executor ended. A crash or excess of memory is its own fault; being taken away by the cluster is not. */
public record ExecutorExit(int executor, String host, boolean ownFault, String reason) {}
