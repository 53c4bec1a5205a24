package dev.bobbin.engine.plan;

import dev.bobbin.engine.flow.Flow;
import java.io.Serializable;
import java.util.List;

/** The steps are a flat list, so that a long plan is serialized without deep recursion. */
public record StageCode(Source<?> source, List<Step<?, ?>> steps, Terminal<?> terminal) implements Serializable {
    /** Runs one task and returns its result. */
    @SuppressWarnings({"unchecked", "rawtypes"}) // The API's types ensured that each part takes what the last gives.
    public byte[] run(TaskScope task) throws Exception {
        Flow flow = source.open(task);
        for (Step step : steps) {
            flow = step.apply(flow, task);
        }
        return terminal.consume(flow, task);
    }
}
