package dev.bobbin.executor;

/** Explains the exit status of a JVM. */
public final class ExitCodes {
    private ExitCodes() {}

    public static String explain(int code) {
        return "it exited with status " + code
                + switch (code) {
                    case ExecutorMain.OUT_OF_MEMORY -> " (out of heap; raise --executor-memory)";
                    case 128 + 6 -> " (the JVM crashed)";
                    case 128 + 9 -> " (SIGKILL, from a person or from the kernel when memory ran out)";
                    case 128 + 15 -> " (SIGTERM)";
                    default -> "";
                };
    }
}
