package dev.bobbin.engine.task;

import dev.bobbin.engine.block.FetchPlan;
import java.util.Map;

/** A stage on an executor. */
record DefinedStage(DecodedCode code, Map<Integer, FetchPlan> inputs, Map<String, String> properties) {}
