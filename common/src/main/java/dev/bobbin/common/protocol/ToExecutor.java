package dev.bobbin.common.protocol;

import dev.bobbin.common.program.Item;
import java.util.List;
import java.util.Map;

/** From the driver. {@link Welcome} comes first, and the end of the connection is the order to exit. */
public sealed interface ToExecutor {
    /** The program's settings, and its items in order. */
    record Welcome(Map<String, String> settings, List<Parcel> items) implements ToExecutor {}

    /** Holds for the stage's tasks from here on. */
    record DefineStage(int stage, byte[] code, List<ShuffleInput> inputs, Map<String, String> properties)
            implements ToExecutor {}

    /** The route says which partition to compute, and what its sources are to read. */
    record RunTask(long task, int stage, int attempt, byte[] route) implements ToExecutor {}

    /** Always answered, by {@link ToDriver.Recalled}. */
    record RecallTasks(int count) implements ToExecutor {}

    record KillTask(long task) implements ToExecutor {}

    /** Stops the task only if it has not started. */
    record WithdrawTask(long task) implements ToExecutor {}

    /** A class that was typed into a shell. */
    record DefineClass(String name, byte[] bytes) implements ToExecutor {}

    record CommitAnswer(long task, boolean granted) implements ToExecutor {}

    /** Hadoop's tokens, before those that it has expire. */
    record ReplaceTokens(byte[] tokens) implements ToExecutor {}

    record DropStage(int stage) implements ToExecutor {}

    /** The owner is a map stage, a cache or a broadcast. */
    record DropBlocks(int owner) implements ToExecutor {}

    /** One of the executor's own copies no longer counts, so it must ask again before it reads any. */
    record DoubtBlocks(int owner) implements ToExecutor {}

    /** Answers {@link BlockEvent.Wanted}. */
    record BlockAnswer(long request, Whereabouts whereabouts) implements ToExecutor {}

    /** Later tasks need this file, whose content is a broadcast. */
    record AddFile(String name, int broadcast, boolean isJar) implements ToExecutor {}

    /** An item that the executor has at its path or, if that is not {@code there}, its content. */
    record Parcel(Item item, boolean there, byte[] content) {}

    /** For each partition of a map stage, the executor that holds its output and the task that wrote it. */
    record ShuffleInput(int stage, int[] executors, long[] tasks, List<Peer> peers) {}

    record Peer(int executor, String host, int blockPort) {}
}
