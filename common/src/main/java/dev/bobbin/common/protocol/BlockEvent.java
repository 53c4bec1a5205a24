package dev.bobbin.common.protocol;

/** What an executor tells the driver about a block. A request ends in {@link Stored} or {@link Abandoned} if its answer gave it work. */
public sealed interface BlockEvent {
    /** A patient task waits for another that is computing the block. */
    record Wanted(long request, boolean patient) implements BlockEvent {}

    /** The executor now holds it, as {@code block}. The updates are what computing it added to accumulators. */
    record Stored(long request, long block, long bytes, byte[] updates) implements BlockEvent {}

    record Abandoned(long request) implements BlockEvent {}

    /** The copy that an answer named could not be read. */
    record Unreadable(int holder, long block) implements BlockEvent {}
}
