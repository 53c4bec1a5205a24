package dev.bobbin.engine.task;

import java.io.IOException;

/** A map output could not be had. The scheduler has it computed again, and no task is blamed. */
final class UnreadableInputException extends RuntimeException {
    final int stage;
    final int source;

    UnreadableInputException(int stage, int source, IOException cause) {
        super("reading from executor " + source + " failed: " + cause, cause);
        this.stage = stage;
        this.source = source;
    }
}
