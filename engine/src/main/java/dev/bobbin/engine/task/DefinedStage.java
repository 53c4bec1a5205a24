package dev.bobbin.engine.task;

import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import java.util.List;
import java.util.Map;

/** A stage on an executor. */
record DefinedStage(DecodedCode code, List<ShuffleInput> inputs, Map<String, String> properties) {
    ShuffleInput input(int mapStage) {
        return inputs.stream()
                .filter(input -> input.stage() == mapStage)
                .findFirst()
                .orElseThrow();
    }
}
