package dev.bobbin.driver.plan;

import static java.util.Objects.requireNonNull;

import dev.bobbin.StorageLevel;
import dev.bobbin.engine.operator.Cached;
import dev.bobbin.engine.operator.Sources;
import dev.bobbin.engine.plan.Operator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The operators of one stage, each after its inputs, as they stood when a job needed them. */
final class StageTree {
    final List<Operator<?>> operators = new ArrayList<>();
    final List<int[]> inputs = new ArrayList<>();
    final List<Layout> layouts = new ArrayList<>();

    /** The dataset that each operator belongs to. A cached one has two operators. */
    final List<Node> nodes = new ArrayList<>();

    final Set<Shuffle> shuffles = new LinkedHashSet<>();

    private record Visit(Node node, Node.Recipe recipe, Iterator<Node> inputs) {
        Visit(Node node, Node.Recipe recipe) {
            this(node, recipe, recipe.inputs().iterator());
        }
    }

    // A stack of its own and not recursion, as a stage may be thousands of steps deep.
    StageTree(Node root) {
        var indexes = new HashMap<Node, Integer>();
        var path = new ArrayDeque<Visit>();
        path.push(new Visit(root, root.recipe));
        while (!path.isEmpty()) {
            var visit = path.element();
            if (!visit.inputs().hasNext()) {
                path.pop();
                indexes.put(visit.node(), add(visit.node(), visit.recipe(), indexes));
                continue;
            }
            var input = visit.inputs().next();
            if (!indexes.containsKey(input)) {
                path.push(new Visit(input, input.recipe));
            }
        }
    }

    /** For each cache in the stage, the shuffles and caches that it is directly computed from. */
    Map<Integer, Set<Integer>> cacheSources() {
        var sources = new HashMap<Integer, Set<Integer>>();
        for (int index = 0; index < operators.size(); index++) {
            if (operators.get(index) instanceof Cached<?> cached) {
                sources.put(cached.cache(), sourcesOf(inputs.get(index)[0]));
            }
        }
        return sources;
    }

    private Set<Integer> sourcesOf(int start) {
        var sources = new HashSet<Integer>();
        var seen = new HashSet<>(Set.of(start));
        for (var work = new ArrayDeque<>(seen); !work.isEmpty(); ) {
            int index = work.remove();
            switch (operators.get(index)) {
                case Cached<?> cached -> sources.add(cached.cache());
                case Sources.Shuffled<?> shuffled -> sources.add(shuffled.stage());
                default -> Arrays.stream(inputs.get(index)).filter(seen::add).forEach(work::add);
            }
        }
        return sources;
    }

    private int add(Node node, Node.Recipe recipe, Map<Node, Integer> indexes) {
        if (recipe.shuffle() != null) {
            shuffles.add(recipe.shuffle());
        }
        var wired = new int[recipe.inputs().size()];
        Arrays.setAll(wired, input -> requireNonNull(indexes.get(recipe.inputs().get(input))));
        int index = add(node, recipe.operator(), wired, recipe.layout().get());
        var cache = node.cache;
        return cache == null
                ? index
                : add(
                        node,
                        new Cached<>(cache.id(), cache.level() != StorageLevel.DISK_ONLY),
                        new int[] {index},
                        new Layout.Aligned());
    }

    private int add(Node node, Operator<?> operator, int[] wired, Layout layout) {
        operators.add(operator);
        inputs.add(wired);
        layouts.add(layout);
        nodes.add(node);
        return operators.size() - 1;
    }
}
