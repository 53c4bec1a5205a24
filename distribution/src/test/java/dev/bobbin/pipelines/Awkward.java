package dev.bobbin.pipelines;

import dev.bobbin.Pair;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Records that are hard to match, and an account of when two are the same that uses none of Bobbin's code. */
final class Awkward {
    enum Suit {
        HEARTS,
        SPADES {}
    }

    record Box(Object content, int[] marks) {}

    /** Equal whatever the case, and with few hashes. */
    static class Name {
        final String text;

        Name(String text) {
            this.text = text;
        }

        @Override
        public final boolean equals(Object other) {
            return other instanceof Name that && text.equalsIgnoreCase(that.text);
        }

        @Override
        public final int hashCode() {
            return text.length();
        }
    }

    static final class Nickname extends Name {
        Nickname(String text) {
            super(text);
        }
    }

    private static final List<Object> ODDITIES = Arrays.asList(
            null,
            Double.NaN,
            0.0,
            -0.0,
            0,
            0L,
            0f,
            "0",
            '0',
            (byte) 0,
            "",
            "Aa",
            "BB",
            "\ud800",
            "\udc00",
            "?",
            Long.MIN_VALUE,
            Suit.HEARTS,
            Suit.SPADES,
            DayOfWeek.MONDAY);

    private Awkward() {}

    /** The number decides which record it is, and the disguise only how it looks. */
    static Object of(int number, int disguise) {
        int rest = number / 12;
        return switch (number % 12) {
            case 0, 1 -> ODDITIES.get((2 * rest + number % 12) % ODDITIES.size());
            case 2 -> (long) rest;
            case 3 -> "a string that is not short, " + rest;
            case 4 -> "é" + rest;
            case 5 -> new byte[] {(byte) rest, (byte) (rest >> 8)};
            case 6 -> new Box(of(rest, disguise), new int[] {rest % 2});
            case 7 -> disguise % 2 == 0 ? new Name("name" + rest % 40) : new Nickname("NAME" + rest % 40);
            case 8 -> Pair.of(of(rest, disguise), Suit.values()[rest % 2]);
            case 9 -> new Object[] {of(rest, disguise)};
            case 10 -> disguise % 2 == 0 ? List.of(rest, -0.0) : Arrays.asList(rest, -0.0);
            default -> new LinkedHashSet<>(disguise % 2 == 0 ? List.of(rest, Suit.SPADES) : List.of(Suit.SPADES, rest));
        };
    }

    /** Equal for two records exactly when they should match. */
    static String identity(Object record) {
        return switch (record) {
            case null -> "null";
            case Name name -> "name " + name.text.toLowerCase(Locale.ROOT);
            case Box box -> "box " + identity(box.content()) + box.marks()[0];
            case Pair<?, ?> pair -> "(" + identity(pair.key()) + "," + identity(pair.value()) + ")";
            case Optional<?> optional -> "maybe " + identity(optional.orElse(null));
            case byte[] bytes -> "bytes " + Arrays.toString(bytes);
            case Object[] array -> "array " + identity(Arrays.asList(array));
            case Set<?> set ->
                "set " + set.stream().map(Awkward::identity).sorted().toList();
            case List<?> list -> list.stream().map(Awkward::identity).toList().toString();
            default -> record.getClass().getSimpleName() + " " + record;
        };
    }

    static int number(Object record) {
        return identity(record).hashCode() & Integer.MAX_VALUE;
    }
}
