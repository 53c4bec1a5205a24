package dev.bobbin.engine.plan;

import dev.bobbin.engine.flow.Flow;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where a stage's records end up. Its result, for the driver, is packed values. */
public interface Terminal<T extends @Nullable Object> extends Serializable {
    byte[] consume(Flow<T> records, Part part) throws Exception;
}
