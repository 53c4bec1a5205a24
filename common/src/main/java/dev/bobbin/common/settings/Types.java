package dev.bobbin.common.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** The kinds of value that settings take. */
final class Types {
    static final Setting.Type<String> TEXT = new Setting.Type<>("text", text -> text);
    static final Setting.Type<Boolean> FLAG = choice(Map.of("true", true, "false", false));
    static final Setting.Type<Integer> COUNT = wholeNumber(0);
    static final Setting.Type<Integer> POSITIVE = wholeNumber(1);
    static final Setting.Type<Integer> PORT = new Setting.Type<>("a port from 0 to 65535", text -> {
        int port = COUNT.parser().apply(text);
        return require(port <= 0xFFFF, port);
    });
    static final Setting.Type<Pattern> PATTERN = new Setting.Type<>("a regular expression", Pattern::compile);
    static final Setting.Type<Double> FACTOR = decimal("a number above 0", Double.MAX_VALUE);
    static final Setting.Type<Double> FRACTION = decimal("a number above 0 and at most 1", 1);
    static final Setting.Type<Long> BYTES = size(1);
    /** In bytes, though a bare number counts mebibytes. */
    static final Setting.Type<Long> MEMORY = size(1 << 20);

    static final Setting.Type<Duration> SECONDS = time(Duration.ofSeconds(1));
    static final Setting.Type<Duration> MILLISECONDS = time(Duration.ofMillis(1));
    static final Setting.Type<List<String>> LIST = new Setting.Type<>("a list separated by commas", Types::items);
    static final Setting.Type<List<String>> WORDS = new Setting.Type<>("words whose quotes are closed", Words::split);

    // Leaves room to add times to a clock that counts nanoseconds.
    private static final Duration LONGEST = Duration.ofDays(365L * 50);

    private Types() {}

    static <T> Setting.Type<T> choice(Map<String, T> options) {
        return new Setting.Type<>(String.join(" or ", new TreeSet<>(options.keySet())), text -> {
            T chosen = options.get(text.strip().toLowerCase(Locale.ROOT));
            if (chosen == null) {
                throw new IllegalArgumentException();
            }
            return chosen;
        });
    }

    private static Setting.Type<Integer> wholeNumber(int least) {
        return new Setting.Type<>("a whole number from " + least, text -> {
            int number = Integer.parseInt(text.strip());
            return require(number >= least, number);
        });
    }

    private static Setting.Type<Double> decimal(String expected, double most) {
        return new Setting.Type<>(expected, text -> {
            double number = Double.parseDouble(text);
            return require(number > 0 && number <= most, number);
        });
    }

    private static Setting.Type<Long> size(long bareUnit) {
        return new Setting.Type<>(
                "a size such as 512m or 2g",
                text -> scaled(text, unit -> switch (unit) {
                    case "" -> bareUnit;
                    case "b" -> 1;
                    case "k", "kb", "kib" -> 1L << 10;
                    case "m", "mb", "mib" -> 1L << 20;
                    case "g", "gb", "gib" -> 1L << 30;
                    case "t", "tb", "tib" -> 1L << 40;
                    case "p", "pb", "pib" -> 1L << 50;
                    default -> throw new IllegalArgumentException();
                }));
    }

    private static Setting.Type<Duration> time(Duration bareUnit) {
        return new Setting.Type<>("a time such as 100ms, 30s or 5min", text -> {
            long micros = scaled(text, unit -> switch (unit) {
                case "" -> bareUnit.toNanos() / 1_000;
                case "us" -> 1;
                case "ms" -> 1_000;
                case "s" -> 1_000_000;
                case "m", "min" -> 60_000_000;
                case "h" -> 3_600_000_000L;
                case "d" -> 86_400_000_000L;
                default -> throw new IllegalArgumentException();
            });
            return Duration.ofNanos(Math.min(micros, LONGEST.toNanos() / 1_000) * 1_000);
        });
    }

    private static long scaled(String text, ToLongFunction<String> units) {
        var quantity = text.strip().toLowerCase(Locale.ROOT);
        int digits = 0;
        while (digits < quantity.length() && "0123456789.".indexOf(quantity.charAt(digits)) >= 0) {
            digits++;
        }
        long unit = units.applyAsLong(quantity.substring(digits).strip());
        return new BigDecimal(quantity.substring(0, digits))
                .multiply(BigDecimal.valueOf(unit))
                .toBigInteger()
                .longValueExact();
    }

    /** A comma within a glob's braces separates nothing. */
    private static List<String> items(String text) {
        var items = new ArrayList<String>();
        int depth = 0;
        for (int start = 0, end = 0; end <= text.length(); end++) {
            char next = end < text.length() ? text.charAt(end) : ',';
            depth = end == text.length() ? 0 : Math.max(0, depth + (next == '{' ? 1 : next == '}' ? -1 : 0));
            if (next == ',' && depth == 0) {
                items.add(text.substring(start, end).strip());
                start = end + 1;
            }
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    private static <T> T require(boolean valid, T value) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
        return value;
    }
}
