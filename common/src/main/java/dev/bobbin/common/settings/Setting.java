package dev.bobbin.common.settings;

import dev.bobbin.BobbinException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The definition of one key.
 *
 * @param defaultText the default as a user would write it, or null if the setting may be unset
 */
public record Setting<T>(String key, Type<T> type, @Nullable String defaultText, String help) {
    /**
     * A kind of value.
     *
     * @param expected completes the sentence "it must be ..."
     * @param parser throws {@link IllegalArgumentException} or {@link ArithmeticException} on anything else
     */
    public record Type<T>(String expected, Function<String, T> parser) {}

    T parse(String text) {
        try {
            return type.parser().apply(text);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new BobbinException("%s is '%s', but it must be %s.".formatted(key, text, type.expected()));
        }
    }
}
