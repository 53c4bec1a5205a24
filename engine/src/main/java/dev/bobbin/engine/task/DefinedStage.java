package dev.bobbin.engine.task;

import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import java.util.List;

/** A stage on an executor. */
record DefinedStage(DecodedCode code, List<ShuffleInput> inputs) {
    ShuffleInput input(int mapStage) {
        return inputs.stream()
                .filter(input -> input.stage() == mapStage)
                .findFirst()
                .orElseThrow();
    }
}
