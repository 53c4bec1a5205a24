package dev.bobbin.driver.plan;

import static java.util.stream.Collectors.joining;

import dev.bobbin.Partitioner;
import dev.bobbin.StorageLevel;
import dev.bobbin.engine.operator.Mixers;
import dev.bobbin.engine.operator.Sources;
import dev.bobbin.engine.plan.Operator;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dataset in a lineage. Its shuffle, cache and checkpoint are kept for as long as the program can reach it. */
public final class Node {
    private static final Supplier<Layout> ALIGNED = Layout.Aligned::new;

    /** How it is computed: by an operator, from inputs in the same stage or from a shuffle. */
    public record Recipe(
            Operator<?> operator,
            List<Node> inputs,
            @Nullable Shuffle shuffle,
            Supplier<Layout> layout) {
        public static Recipe aligned(Operator<?> operator, List<Node> inputs) {
            return new Recipe(operator, inputs, null, ALIGNED);
        }

        public static Recipe linked(Operator<?> operator, List<Node> inputs, IntFunction<List<Layout.Link>> links) {
            var layout = new Layout.Links(links, operator instanceof Mixers.Concatenate);
            return new Recipe(operator, inputs, null, () -> layout);
        }

        static Recipe reading(Shuffle shuffle) {
            return new Recipe(new Sources.Shuffled<>(shuffle.stage), List.of(), shuffle, ALIGNED);
        }

        /** The datasets that it is made from, in its stage or before. */
        public List<Node> parents() {
            return shuffle == null ? inputs : List.of(shuffle.parent);
        }
    }

    record Cache(int id, StorageLevel level) {}

    public final int id;
    public final String site;

    /** A supplier, since files are listed only when they are needed. A chain of steps shares one. */
    public final Supplier<Integer> partitions;

    public final @Nullable Partitioner partitioner;
    public volatile @Nullable String name;

    volatile Recipe recipe;
    volatile @Nullable Cache cache;
    volatile @Nullable String checkpoint;

    Node(int id, String site, Recipe recipe, Supplier<Integer> partitions, @Nullable Partitioner partitioner) {
        this.id = id;
        this.site = site;
        this.recipe = recipe;
        this.partitions = partitions;
        this.partitioner = partitioner;
    }

    public StorageLevel storageLevel() {
        var current = cache;
        return current == null ? StorageLevel.NONE : current.level();
    }

    public Optional<String> checkpointDirectory() {
        return Optional.ofNullable(checkpoint);
    }

    /** This dataset and all that lead to it, latest first. */
    public List<Node> lineage() {
        var found = new TreeMap<Integer, Node>();
        for (var work = new ArrayDeque<>(List.of(this)); !work.isEmpty(); ) {
            var node = work.remove();
            if (found.put(node.id, node) == null) {
                work.addAll(node.recipe.parents());
            }
        }
        return List.copyOf(found.reversed().values());
    }

    @Override
    public String toString() {
        var current = recipe;
        var parents = current.parents().stream().map(parent -> "#" + parent.id).collect(joining(", "));
        return "#" + id + (name == null ? "" : " \"" + name + "\"") + " " + site
                + (parents.isEmpty() ? "" : (current.shuffle() == null ? ", from " : ", shuffled from ") + parents)
                + (cache == null ? "" : ", persisted at " + storageLevel())
                + (checkpoint == null ? "" : ", checkpointed");
    }
}
