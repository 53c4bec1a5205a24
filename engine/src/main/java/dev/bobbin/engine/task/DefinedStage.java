package dev.bobbin.engine.task;

import dev.bobbin.common.protocol.ToExecutor.DefineStage;
import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.engine.closure.Closures;
import dev.bobbin.engine.plan.StageCode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A stage on an executor. Its code is decoded once if nothing in it can change, and else anew for each task. */
final class DefinedStage {
    private final DefineStage definition;
    private final ClassLoader loader;
    private volatile @Nullable StageCode shared;
    private volatile boolean mutable;

    DefinedStage(DefineStage definition, ClassLoader loader) {
        this.definition = definition;
        this.loader = loader;
    }

    StageCode code() throws IOException, ClassNotFoundException {
        var code = shared;
        if (code == null) {
            code = (StageCode) Closures.read(definition.code(), loader);
            mutable = mutable || !Closures.isDeeplyImmutable(code);
            if (!mutable) {
                shared = code;
            }
        }
        return code;
    }

    ShuffleInput input(int mapStage) {
        return definition.inputs().stream()
                .filter(input -> input.stage() == mapStage)
                .findFirst()
                .orElseThrow();
    }
}
