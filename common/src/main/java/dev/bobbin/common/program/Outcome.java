package dev.bobbin.common.program;

import java.io.PrintWriter;
import java.io.StringWriter;

/** How a program ended. The client's exit code and YARN's final status both come from this. */
public record Outcome(Kind kind, int exitCode, String reason) {
    public static final Outcome SUCCESS = new Outcome(Kind.SUCCEEDED, 0, "");

    public enum Kind {
        SUCCEEDED,
        FAILED,
        KILLED
    }

    public static Outcome failure(String reason) {
        return new Outcome(Kind.FAILED, 1, reason);
    }

    public static Outcome ofExitCode(int code) {
        return code == 0 ? SUCCESS : new Outcome(Kind.FAILED, code, "The program exited with status " + code + ".");
    }

    public static Outcome ofException(Throwable thrown) {
        var trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return failure("The program threw " + trace);
    }
}
