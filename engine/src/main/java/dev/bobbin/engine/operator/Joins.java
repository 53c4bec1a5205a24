package dev.bobbin.engine.operator;

import dev.bobbin.Pair;
import dev.bobbin.engine.codec.Group;
import dev.bobbin.function.Mapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the two groups of a key into joined pairs. */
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
            var key = groups.key();
            Group<?> left = groups.value()[0];
            Group<?> right = groups.value()[1];
            if ((left.count() == 0 && !leftOptional) || (right.count() == 0 && !rightOptional)) {
                return List.of();
            }
            var lefts = side(left, left, leftOptional);
            var rights = side(right, left.count() > 1 ? quickToRepeat(right) : right, rightOptional);
            if (right.count() <= 1) {
                var only = rights.iterator().next();
                return Lazily.<@Nullable Object, Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>map(
                        lefts, first -> joined(key, first, only));
            }
            return Lazily.<@Nullable Object, Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>flatMap(
                    lefts,
                    first ->
                            Lazily
                                    .<@Nullable Object,
                                            Pair<@Nullable Object, Pair<@Nullable Object, @Nullable Object>>>
                                            map(rights, second -> joined(key, first, second)));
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
        return group.isSmall() ? new ArrayList<T>(group) : group;
    }
}
