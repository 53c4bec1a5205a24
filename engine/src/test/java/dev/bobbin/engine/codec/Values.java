package dev.bobbin.engine.codec;

import dev.bobbin.Pair;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Awkward values from a seed. The same seed gives an equal value that shares no object with the first. */
final class Values {
    record Point(int x, Object payload) {}

    enum Shape {
        SQUARE,
        CIRCLE {
            @Override
            public String toString() {
                return "round";
            }
        }
    }

    private Values() {}

    static Object of(long seed) {
        return next(new SplittableRandom(seed), 3);
    }

    /** Shows types and contents, so that two values can be compared without the code under test. */
    static String show(Object value) {
        return switch (value) {
            case null -> "null";
            case Pair<?, ?>(var key, var inner) -> "pair(" + show(key) + "," + show(inner) + ")";
            case Point(int x, var payload) -> "point(" + x + "," + show(payload) + ")";
            case Object[] array -> "array" + show(Arrays.asList(array));
            case List<?> list -> list.stream().map(Values::show).toList().toString();
            case Set<?> set -> "set" + set.stream().map(Values::show).sorted().toList();
            case Map<?, ?> map ->
                "map"
                        + map.entrySet().stream()
                                .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
                                .sorted()
                                .toList();
            case Optional<?> optional -> "optional " + show(optional.orElse(null));
            default -> value.getClass().getName() + ":" + Arrays.deepToString(new Object[] {value});
        };
    }

    private static Object next(RandomGenerator random, int depth) {
        Supplier<Object> inner = () -> next(random, depth - 1);
        return switch (random.nextInt(depth == 0 ? 14 : 22)) {
            case 0 -> null;
            case 1 -> random.nextBoolean() ? random.nextLong() : random.nextLong(-2, 2);
            case 2 -> random.nextBoolean() ? Integer.MIN_VALUE : random.nextInt(-2, 2);
            case 3 -> List.of(0.0, -0.0, Double.NaN, Double.MIN_VALUE).get(random.nextInt(4));
            case 4 ->
                List.of("", "Aa", "BB", "é", "\ud800", "日本語", "😀")
                        .get(random.nextInt(7))
                        .repeat(random.nextInt(3));
            case 5 ->
                List.<Object>of(true, false, 'x', '\uffff', (byte) -1, (short) -1, -0f, Float.NaN)
                        .get(random.nextInt(8));
            case 6 -> List.of(Shape.values()).get(random.nextInt(2));
            case 7 -> DayOfWeek.of(random.nextInt(1, 8));
            case 8 -> new byte[random.nextInt(3)];
            case 9 -> random.ints(random.nextInt(3), -1, 1).toArray();
            case 10 -> random.longs(random.nextInt(3), -1, 1).toArray();
            case 11 -> new double[] {random.nextBoolean() ? 0.0 : -0.0, Double.NaN};
            case 12 -> BigDecimal.valueOf(random.nextInt(3), random.nextInt(2));
            case 13 -> LocalDate.ofEpochDay(random.nextInt(3));
            case 14 -> Pair.of(inner.get(), inner.get());
            case 15 -> new Point(random.nextInt(2), inner.get());
            case 16 -> new Object[] {inner.get(), inner.get()};
            case 17 -> Stream.generate(inner).limit(random.nextInt(4)).toList();
            case 18 ->
                new ArrayList<>(Stream.generate(inner).limit(random.nextInt(3)).toList());
            case 19 ->
                new HashSet<>(Stream.generate(inner).limit(random.nextInt(4)).toList());
            case 20 -> new HashMap<>(Collections.singletonMap(inner.get(), inner.get()));
            default -> Optional.ofNullable(inner.get());
        };
    }
}
