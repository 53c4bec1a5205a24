package dev.bobbin.cli.configure;

import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.common.settings.Words;
import dev.bobbin.executor.JvmOptions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Takes out of Spark's defaults what suits only Spark, its Hadoop or its Java. */
final class SiteDefaults {
    private static final Pattern CLUSTERS_OWN =
            Pattern.compile("(?i)hadoop|spark|yarn|hdfs|mapreduce|hive|tez|emr|cloudera|/hdp/");

    /** They size the heap, write to the program's stdout, or need YARN to fill something in. */
    private static final Pattern UNSUITABLE = Pattern.compile(
            "-Xmx.*|-verbose:gc|-XX:\\+PrintGC.*|-Xloggc.*|-Djava\\.library\\.path=.*|.*(<LOG_DIR>|\\{\\{).*");

    private final Set<String> leftOut = new LinkedHashSet<>();

    Set<String> leftOut() {
        return leftOut;
    }

    Assignment adapt(Assignment given) {
        var key = Settings.canonical(given.key());
        if (!Settings.isKnown(key) || key.startsWith(Keys.HADOOP)) {
            return given;
        }
        if (key.endsWith("ClassPath") || key.endsWith("LibraryPath")) {
            var entries = List.of(given.value().split(":", -1));
            var kept = entries.stream()
                    .filter(entry -> !CLUSTERS_OWN.matcher(entry).find())
                    .toList();
            if (kept.size() < entries.size()) {
                leftOut.add("the cluster's own libraries in " + given.key());
            }
            return given.withValue(String.join(":", kept));
        }
        if (key.endsWith("JavaOptions")) {
            var options = new ArrayList<>(Words.split(given.value()));
            drop(
                    options,
                    options.stream()
                            .filter(option -> UNSUITABLE.matcher(option).matches())
                            .toList());
            drop(options, JvmOptions.refusedAmong(options));
            return given.withValue(Words.join(options));
        }
        return given;
    }

    private void drop(List<String> options, List<String> unwanted) {
        leftOut.addAll(unwanted);
        unwanted.forEach(options::remove);
    }
}
