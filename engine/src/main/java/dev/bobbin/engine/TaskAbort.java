package dev.bobbin.engine;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import org.jspecify.annotations.Nullable;

/** A task's failure that another attempt would only repeat. */
public final class TaskAbort extends BobbinException {
    public TaskAbort(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    public static TaskAbort resultTooLarge(String what, long bytes, long limit) {
        return new TaskAbort(
                ("%s reached %,d bytes, over the limit of %,d. Bring less to the driver (aggregate first, or save to a file), "
                                + "or raise %s.")
                        .formatted(what, bytes, limit, Keys.MAX_RESULT_SIZE.key()),
                null);
    }
}
