package dev.bobbin.common.settings;

import dev.bobbin.BobbinException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** An immutable set of given values. {@code spark.X} is stored as {@code bobbin.X} if there is such a setting. */
public final class Settings {
    public static final Settings NONE = new Settings(new TreeMap<>());

    private final SortedMap<String, String> values;

    private Settings(SortedMap<String, String> values) {
        this.values = values;
    }

    public static Settings of(Map<String, String> values) {
        return NONE.with(values);
    }

    /**
     * Returns a copy in which the given values win.
     *
     * @throws BobbinException if a value is not valid for its key, or a {@code bobbin.*} key is unknown
     */
    public Settings with(Map<String, String> overrides) {
        var merged = new TreeMap<>(values);
        overrides.forEach((spelling, value) -> {
            var key = canonical(spelling);
            if (key.startsWith("bobbin.") && !isKnown(key)) {
                throw new BobbinException("There is no setting %s. The nearest is %s."
                        .formatted(key, Spelling.nearest(key, KeyIndex.ALL.keySet())));
            }
            definitionOf(key).ifPresent(setting -> setting.parse(value));
            merged.put(key, value);
        });
        return new Settings(merged);
    }

    public Settings with(Setting<?> setting, String value) {
        return with(Map.of(setting.key(), value));
    }

    public Settings without(Collection<Setting<?>> settings) {
        var rest = new TreeMap<>(values);
        settings.forEach(setting -> rest.remove(setting.key()));
        return new Settings(rest);
    }

    /** The value of a setting that has a default. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow();
    }

    public <T> Optional<T> find(Setting<T> setting) {
        return text(setting.key()).map(setting::parse);
    }

    public boolean isGiven(Setting<?> setting) {
        return values.containsKey(setting.key());
    }

    /** The given value or else the default, as text. */
    public Optional<String> text(String spelling) {
        var key = canonical(spelling);
        return Optional.ofNullable(values.get(key)).or(() -> definitionOf(key).map(Setting::defaultText));
    }

    /** The values whose keys start with the prefix, by the rest of their keys. */
    public Map<String, String> under(String prefix) {
        var found = new TreeMap<String, String>();
        values.subMap(prefix, prefix + Character.MAX_VALUE)
                .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
        return found;
    }

    public Map<String, String> asMap() {
        return Collections.unmodifiableMap(values);
    }

    public static String canonical(String spelling) {
        return KeyIndex.keyOf(spelling).orElse(spelling);
    }

    public static boolean isKnown(String spelling) {
        return KeyIndex.keyOf(spelling).isPresent();
    }

    public static Optional<Setting<?>> definitionOf(String spelling) {
        return Optional.ofNullable(KeyIndex.ALL.get(canonical(spelling)));
    }
}
