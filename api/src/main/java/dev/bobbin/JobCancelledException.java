package dev.bobbin;

/** Thrown by an action whose job was cancelled, or whose thread was interrupted. */
public final class JobCancelledException extends BobbinException {
    /** Makes an exception that says what cancelled the job. */
    public JobCancelledException(String message) {
        super(message);
    }
}
