package dev.bobbin.scheduler;

/** Why a task or a job failed. The scheduler passes {@code exception} on unread; it is empty if nothing was thrown. */
public record Failure(String message, byte[] exception) {
    public static Failure of(String message) {
        return new Failure(message, new byte[0]);
    }

    Failure explainedBy(String context) {
        return new Failure(context + message, exception);
    }
}
