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
        return exit.lookingAt() ? new Outcome(Kind.FAILED, Integer.parseInt(exit.group(1)), reason) : failure(reason);
    }

    /** A program that has caught a job's failure and exited says nothing of the cause, so it is added. */
    public Outcome after(String firstFailure) {
        return kind != Kind.FAILED || firstFailure.isEmpty() || reason.contains(firstFailure)
                ? this
                : new Outcome(kind, exitCode, reason + "\nThe first job to fail: " + firstFailure);
    }

    public static Outcome ofException(Throwable thrown) {
        var trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return failure("The program threw " + trace);
    }
}
