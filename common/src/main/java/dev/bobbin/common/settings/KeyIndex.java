package dev.bobbin.common.settings;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** All settings, by key. */
final class KeyIndex {
    private static final List<String> PREFIXES =
            List.of(Keys.HADOOP, Keys.EXECUTOR_ENVIRONMENT, Keys.MASTER_ENVIRONMENT);

    /** Names that Spark still reads. */
    private static final Map<String, Setting<?>> FORMER = Map.of(
            "bobbin.yarn.driver.memoryOverhead", Keys.DRIVER_OVERHEAD,
            "bobbin.yarn.executor.memoryOverhead", Keys.EXECUTOR_OVERHEAD,
            "bobbin.yarn.max.executor.failures", Keys.MAX_EXECUTOR_FAILURES,
            "bobbin.yarn.principal", YarnKeys.PRINCIPAL,
            "bobbin.yarn.keytab", YarnKeys.KEYTAB,
            "bobbin.yarn.access.hadoopFileSystems", YarnKeys.OTHER_FILE_SYSTEMS);

    /** Complete, since the lines above have loaded both classes of keys. */
    static final SortedMap<String, Setting<?>> ALL = Collections.unmodifiableSortedMap(new TreeMap<>(Keys.DEFINED));

    private KeyIndex() {}

    /** Returns the key under which a spelling is stored, if Bobbin has that setting. */
    static Optional<String> keyOf(String spelling) {
        var key = spelling.startsWith("spark.") ? "bobbin." + spelling.substring("spark.".length()) : spelling;
        for (var prefix : PREFIXES) {
            if (key.startsWith(prefix)) {
                return Optional.of(key);
            }
        }
        return Optional.<Setting<?>>ofNullable(ALL.getOrDefault(key, FORMER.get(key)))
                .map(Setting::key);
    }
}
