package dev.bobbin.engine.plan;

import java.io.Serializable;
import java.util.List;

/**
 * A stage's operators, each after its inputs. They are a flat list, so that a long plan is serialized without deep
 * recursion.
 *
 * @param inputs for each operator, the indexes of its inputs
 * @param shares into how many parts a task's memory is divided: the most that are ever in use at once
 */
public record StageCode(List<Operator<?>> operators, int[][] inputs, int shares, Terminal<?> terminal)
        implements Serializable {
    public static StageCode of(List<Operator<?>> operators, int[][] inputs, Terminal<?> terminal) {
        // The shares in use while an operator gives its records, and at the worst moment up to then.
        var held = new int[inputs.length];
        var peak = new int[inputs.length];
        for (int node = 0; node < inputs.length; node++) {
            var appetite = operators.get(node).appetite();
            for (int input : inputs[node]) {
                int besides = appetite == Operator.Appetite.TAKES_TURNS ? 0 : held[node];
                peak[node] = Math.max(peak[node], besides + peak[input]);
                held[node] = switch (appetite) {
                    case STREAMS -> Math.min(held[node] + held[input], inputs.length);
                    case TAKES_TURNS -> Math.max(held[node], held[input]);
                    case GATHERS -> {
                        peak[node] = Math.max(peak[node], held[input] + 1);
                        yield 1;
                    }
                };
            }
            // What an input does later happens while its consumer already holds memory.
            held[node] = appetite == Operator.Appetite.TAKES_TURNS ? peak[node] : held[node];
        }
        int root = inputs.length - 1;
        return new StageCode(List.copyOf(operators), inputs, Math.max(peak[root], held[root] + 1), terminal);
    }

    /** Runs one task and returns its result. */
    @SuppressWarnings({"unchecked", "rawtypes"}) // The API's types ensured that each part takes what the last gives.
    public byte[] run(TaskScope task, Route route) throws Exception {
        var root = new Part(this, route, task, operators.size() - 1, route.partition());
        return ((Terminal) terminal).consume(root.open(), root);
    }
}
