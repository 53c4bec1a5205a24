package dev.bobbin.engine.shuffle;

import java.io.IOException;

/** A map output could not be had. The scheduler has it computed again, and no task is blamed. */
public final class UnreadableInputException extends RuntimeException {
    public final int stage;
    public final int source;

    UnreadableInputException(int stage, int source, IOException cause) {
        super("reading from executor " + source + " failed: " + cause, cause);
        this.stage = stage;
        this.source = source;
    }
}
