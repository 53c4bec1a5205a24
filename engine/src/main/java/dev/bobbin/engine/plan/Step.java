package dev.bobbin.engine.plan;

import dev.bobbin.engine.flow.Flow;
import org.jspecify.annotations.Nullable;

/** An operator with one input. Most wrap the sink that they are given, so that a whole stage runs as one loop. */
public interface Step<T extends @Nullable Object, R extends @Nullable Object> extends Operator<R> {
    Flow<R> apply(Flow<T> input, Part part) throws Exception;

    @Override
    default Flow<R> open(Part part) throws Exception {
        return apply(part.<T>input(0), part);
    }
}
