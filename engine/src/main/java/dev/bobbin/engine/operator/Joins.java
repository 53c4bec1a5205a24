package dev.bobbin.engine.operator;

import dev.bobbin.Pair;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.engine.shared.Zero;
import dev.bobbin.function.Mapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the two groups of a key into joined pairs. No two share a changeable object, which a later function may change. */
public final class Joins {
    private Joins() {}

    /** A side that is optional has its values in an {@link Optional}, and stands as one empty one if it has none. */
    public record Pairing(boolean leftOptional, boolean rightOptional)
            implements Mapper<
                    Pair<@Nullable Object, Group<?>[]>,
                    Iterable<Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>> {
        @Override
        public Iterable<Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>> apply(
                Pair<@Nullable Object, Group<?>[]> groups) {

            Group<?> left = groups.value()[0];
            Group<?> right = groups.value()[1];
            if ((left.count() == 0 && !leftOptional) || (right.count() == 0 && !rightOptional)) {
                return List.of();
            }
            var lefts = side(left, left, leftOptional);
            var rights = side(right, left.count() > 1 ? quickToRepeat(right) : right, rightOptional);
            if (left.count() <= 1 && right.count() <= 1) {
                return List.of(joined(
                        groups.key(), lefts.iterator().next(), rights.iterator().next()));
            }
            var key = Zero.<@Nullable Object>of(groups.key());
            if (right.count() <= 1) {
                return Lazily.<@Nullable Object, Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>map(
                        lefts,
                        first -> joined(key.fresh(), first, rights.iterator().next()));
            }
            return Lazily.<@Nullable Object, Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>flatMap(
                    lefts, value -> {
                        var first = Zero.<@Nullable Object>of(value);
                        return Lazily
                                .<@Nullable Object, Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>
                                        map(rights, second -> joined(key.fresh(), first.fresh(), second));
                    });
        }

        private static Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>> joined(
                @Nullable Object key, @Nullable Object first, @Nullable Object second) {
            return new Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>(
                    key, new Pair<@Nullable Object, @Nullable Object>(first, second));
        }

        private static Iterable<? extends @Nullable Object> side(
                Group<?> group, Iterable<? extends @Nullable Object> values, boolean optional) {
            if (!optional) {
                return values;
            }
            return group.count() == 0
                    ? List.of(Optional.empty())
                    : Lazily.<@Nullable Object, Object>map(values, Optional::ofNullable);
        }
    }

    static <T extends @Nullable Object> Iterable<T> quickToRepeat(Group<T> group) {
        if (!group.isSmall()) {
            return group;
        }
        var values = new ArrayList<T>();
        for (T value : group) {
            if (!Codecs.isConstant(value)) {
                return group;
            }
            values.add(value);
        }
        return values;
    }
}
