package dev.bobbin;

import org.jspecify.annotations.Nullable;

/** Something that Bobbin could not do. The message gives the reason; when a task threw, the cause is its exception. */
public class BobbinException extends RuntimeException {
    /** Makes an exception with no cause. */
    public BobbinException(String message) {
        super(message);
    }

    /** Makes an exception with a cause. */
    public BobbinException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
