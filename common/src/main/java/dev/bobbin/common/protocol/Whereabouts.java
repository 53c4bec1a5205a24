package dev.bobbin.common.protocol;

import dev.bobbin.common.protocol.ToExecutor.Peer;

/** How an executor is to get a block. */
public sealed interface Whereabouts {
    record Held(Peer holder, long block) implements Whereabouts {}

    /** The driver's own copy. It is to be {@code shared} if other executors may come for it. */
    record Content(byte[] bytes, boolean shared) implements Whereabouts {}

    /** The asker is to compute it and store it. */
    record ToCompute() implements Whereabouts {}

    /** Its owner was unpersisted or destroyed. */
    record Gone() implements Whereabouts {}
}
