package dev.bobbin.driver.plan;

import dev.bobbin.common.protocol.JobProperties;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The properties that each thread gives its jobs. A new thread starts with those of the one that made it. */
public final class LocalProperties {
    @SuppressWarnings("ThreadLocalUsage") // Each driver has its own.
    private final InheritableThreadLocal<Map<String, String>> current = new InheritableThreadLocal<>() {
        @Override
        protected Map<String, String> initialValue() {
            return Map.of();
        }
    };

    private volatile @Nullable String logLevel;

    public void set(String key, @Nullable String value) {
        current.set(with(current.get(), key, value));
    }

    public Optional<String> get(String key) {
        return Optional.ofNullable(current.get().get(key));
    }

    /** For the jobs of all threads. */
    public void setLogLevel(String level) {
        logLevel = level;
    }

    public Map<String, String> forJob() {
        return logLevel == null ? current.get() : with(current.get(), JobProperties.LOG_LEVEL, logLevel);
    }

    private static Map<String, String> with(Map<String, String> properties, String key, @Nullable String value) {
        var changed = new HashMap<>(properties);
        changed.compute(key, (_, _) -> value);
        return Map.copyOf(changed);
    }
}
