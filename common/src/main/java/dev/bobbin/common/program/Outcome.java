package dev.bobbin.common.program;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;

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

    /** The failure that has this reason, with the exit code that {@link #ofExitCode} put into it, if it did. */
    public static Outcome ofReason(String reason) {
        var exit = Pattern.compile("The program exited with status (\\d+)\\.").matcher(reason);
        return exit.matches() ? ofExitCode(Integer.parseInt(exit.group(1))) : failure(reason);
    }

    public static Outcome ofException(Throwable thrown) {
        var trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return failure("The program threw " + trace);
    }
}
