package dev.bobbin.engine.plan;

import dev.bobbin.engine.flow.Flow;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How one dataset's partitions are computed, from its inputs within the same stage or from outside it. */
public interface Operator<T extends @Nullable Object> extends Serializable {
    /** How an operator uses its inputs, which decides how a task's memory is divided. */
    enum Appetite {
        /** It holds next to nothing, and has all its inputs open at once. */
        STREAMS,
        /** It holds next to nothing, and has one input open at a time. */
        TAKES_TURNS,
        /** It reads each input to its end, into a share of memory, before it gives a record. */
        GATHERS
    }

    Flow<T> open(Part part) throws Exception;

    default Appetite appetite() {
        return Appetite.STREAMS;
    }
}
