package dev.bobbin.driver.plan;

import dev.bobbin.engine.operator.Cached;
import dev.bobbin.engine.plan.Route;
import dev.bobbin.engine.plan.Route.Link;
import dev.bobbin.scheduler.Preference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Follows each task of a stage down to its inputs, to learn what to tell it and where it had best run. */
final class Routes {
    /** Says where a cached partition lies, if it does. */
    interface Caches {
        @Nullable
        Preference find(int cache, int partition);
    }

    private static final int NOT_CACHED = -1;

    private final Layout[] layouts;
    private final int[][] inputs;
    private final int[] caches;

    /** For each operator, the nearest at or below it that is more than a step. */
    private final int[] landmarks;

    /** The partition of each task, unless that is its own index. */
    private final int @Nullable [] chosen;

    private final int tasks;
    private boolean anyPreference;

    Routes(StageTree tree, int partitions, int @Nullable [] chosen) {
        this.layouts = tree.layouts.toArray(Layout[]::new);
        this.inputs = tree.inputs.toArray(int[][]::new);
        this.chosen = chosen;
        this.tasks = chosen == null ? partitions : chosen.length;
        caches = new int[layouts.length];
        landmarks = new int[layouts.length];
        for (int node = 0; node < layouts.length; node++) {
            caches[node] = tree.operators.get(node) instanceof Cached<?> cached ? cached.cache() : NOT_CACHED;
            boolean step =
                    caches[node] == NOT_CACHED && layouts[node] instanceof Layout.Aligned && inputs[node].length == 1;
            landmarks[node] = step ? landmarks[inputs[node][0]] : node;
            anyPreference |= caches[node] != NOT_CACHED
                    || (layouts[node] instanceof Layout.Splits splits
                            && !splits.preferences().isEmpty());
        }
    }

    int tasks() {
        return tasks;
    }

    byte[] route(int task) {
        var root = rootOf(task);
        var route = new Route.Builder(root.partition());
        walk(root, (at, below) -> {
            switch (layouts[at.node()]) {
                case Layout.Aligned _ -> {}
                case Layout.Splits splits -> route.addSplit(at, splits.split().apply(at.partition()));
                case Layout.Links _ -> route.addLinks(at, below);
            }
            return true;
        });
        return route.toBytes();
    }

    /** Each task prefers the place of its largest input. */
    List<Preference> preferences(Caches directory) {
        var preferences = new ArrayList<Preference>();
        for (int task = 0; anyPreference && task < tasks; task++) {
            Preference[] best = {Preference.NONE};
            walk(rootOf(task), (at, _) -> {
                var found = caches[at.node()] != NOT_CACHED ? directory.find(caches[at.node()], at.partition()) : null;
                if (layouts[at.node()] instanceof Layout.Splits splits
                        && !splits.preferences().isEmpty()) {
                    found = splits.preferences().get(at.partition());
                }
                best[0] = found != null && found.inputBytes() >= best[0].inputBytes() ? found : best[0];
                return found == null;
            });
            preferences.add(best[0]);
        }
        return preferences;
    }

    private Link rootOf(int task) {
        return new Link(layouts.length - 1, chosen == null ? task : chosen[task]);
    }

    /** The visitor is given each landmark once, with what lies directly below it, and says whether to go there. */
    private void walk(Link root, BiPredicate<Link, List<Link>> visitor) {
        var first = landmarkOf(root);
        if (inputs[first.node()].length == 0 && !(layouts[first.node()] instanceof Layout.Links)) {
            var _ = visitor.test(first, List.of());
            return;
        }
        var seen = new HashSet<>(Set.of(first));
        for (var work = new ArrayDeque<>(seen); !work.isEmpty(); ) {
            var at = work.remove();
            var below = below(at);
            if (visitor.test(at, below)) {
                below.stream().map(this::landmarkOf).filter(seen::add).forEach(work::add);
            }
        }
    }

    private Link landmarkOf(Link link) {
        return new Link(landmarks[link.node()], link.partition());
    }

    private List<Link> below(Link at) {
        if (layouts[at.node()] instanceof Layout.Links links) {
            return links.of().apply(at.partition()).stream()
                    .map(link -> shortcut(inputs[at.node()][link.input()], link.partition()))
                    .toList();
        }
        return Arrays.stream(inputs[at.node()])
                .mapToObj(input -> new Link(input, at.partition()))
                .toList();
    }

    /** A union that was built up in a loop would otherwise give each task a route as long as the loop. */
    private Link shortcut(int from, int fromPartition) {
        int node = from;
        int partition = fromPartition;
        while (layouts[node] instanceof Layout.Links links && links.concatenates()) {
            var next = links.of().apply(partition);
            if (next.size() != 1) {
                break;
            }
            node = inputs[node][next.getFirst().input()];
            partition = next.getFirst().partition();
        }
        return new Link(node, partition);
    }
}
