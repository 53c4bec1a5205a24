package dev.bobbin.driver.loop;

import dev.bobbin.scheduler.StagePlan;
import java.util.Queue;
import java.util.function.IntFunction;

/**
 * A stage with all that executors need to run it.
 *
 * @param keySamples what its map tasks reported, for the job's own thread to check
 */
public record StageWork(StagePlan plan, byte[] code, IntFunction<byte[]> splits, Queue<byte[]> keySamples) {}
