package dev.bobbin.scheduler;

import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The scheduler's only contact with the world. */
final class Outbox {
    static final long NEVER = Long.MAX_VALUE;

    private final LongSupplier nanoClock;
    private final long origin;
    private final Consumer<Command> commands;

    Outbox(LongSupplier nanoClock, Consumer<Command> commands) {
        this.nanoClock = nanoClock;
        this.origin = nanoClock.getAsLong();
        this.commands = commands;
    }

    /** Nanoseconds since the scheduler was made, so that times can be compared directly. */
    long now() {
        return nanoClock.getAsLong() - origin;
    }

    void send(Command command) {
        commands.accept(command);
    }
}
