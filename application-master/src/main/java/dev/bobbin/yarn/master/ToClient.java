package dev.bobbin.yarn.master;

import dev.bobbin.common.program.Outcome;

/** From the master to the client that is attached in cluster mode. */
public sealed interface ToClient {
    /** The next bytes of the program's stdout or stderr. Each is answered, so that no backlog can build up. */
    record Output(boolean stderr, byte[] bytes) implements ToClient {}

    /** Follows the last of the output. It is answered once the client has deleted the staged files. */
    record ProgramEnded(Outcome outcome) implements ToClient {}

    /** The client's answer. */
    record Receipt() {}
}
