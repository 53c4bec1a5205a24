package dev.bobbin.cli.configure;

/**
 * One value for one key.
 *
 * @param key as it was spelled
 * @param origin such as {@code --queue} or {@code /etc/spark/conf/spark-defaults.conf:12}
 */
public record Assignment(String key, String value, String origin, Kind kind) {
    /** Who gave it. */
    public enum Kind {
        /** Spark's own defaults, which were written for Spark and an older Java. */
        SITE,
        SETTING,
        FLAG
    }

    Assignment withValue(String other) {
        return new Assignment(key, other, origin, kind);
    }
}
