package dev.bobbin.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One line of the table.
 *
 * @param workload the name that the program is given
 * @param flags where it is submitted to
 */
record Row(String name, String workload, List<String> flags, Figure figure, List<Engine> engines) {
    enum Engine {
        BOBBIN,
        SPARK,
        SPARK_SQL,
        HAZELCAST,
        XARGS,
        /** The scheduler alone. */
        SIMULATOR
    }

    enum Figure {
        SECONDS_TO_RESULT("%.2f", " s"),
        SECONDS_TO_EXIT("%.2f", " s"),
        SECONDS("%.2f", " s"),
        MILLISECONDS("%.2f", " ms"),
        NANOSECONDS("%.0f", " ns"),
        PER_SECOND("%,.0f", "/s"),
        MEBIBYTES("%.0f", " MiB"),
        PERCENT("%.1f", "%");

        private final String format;
        private final String unit;

        Figure(String format, String unit) {
            this.format = format;
            this.unit = unit;
        }

        /** The median, and then the range. */
        String describe(List<Double> sorted) {
            var range =
                    sorted.size() == 1 ? "" : " (" + number(sorted.getFirst()) + "–" + number(sorted.getLast()) + ")";
            return number(median(sorted)) + unit + range;
        }

        double advantage(List<Double> bobbin, List<Double> peer) {
            return this == PER_SECOND ? median(bobbin) / median(peer) : median(peer) / median(bobbin);
        }

        private String number(double value) {
            return String.format(Locale.ROOT, format, value);
        }

        private static double median(List<Double> sorted) {
            return sorted.get(sorted.size() / 2);
        }
    }

    static final String FIRST_RUN = "start-first";
    static final String ON_HEARTBEATS = "start-heartbeats";

    private static final List<String> CLIENT =
            List.of("--master", "yarn", "--num-executors", "2", "--executor-cores", "1", "--executor-memory", "2g");
    private static final List<Engine> BOTH = List.of(Engine.BOBBIN, Engine.SPARK);

    private static final List<Engine> ALL_THREE = List.of(Engine.BOBBIN, Engine.SPARK, Engine.SPARK_SQL);

    static final List<Row> ALL = List.of(
            new Row(FIRST_RUN, "start", CLIENT, Figure.SECONDS_TO_RESULT, BOTH),
            new Row("start-client", "start", CLIENT, Figure.SECONDS_TO_RESULT, BOTH),
            new Row(
                    "start-unmanaged",
                    "start",
                    clientWith("--conf", "spark.yarn.unmanagedAM.enabled=true"),
                    Figure.SECONDS_TO_RESULT,
                    BOTH),
            new Row("start-cluster", "start", clientWith("--deploy-mode", "cluster"), Figure.SECONDS_TO_EXIT, BOTH),
            new Row("start-local", "start", List.of("--master", "local[2]"), Figure.SECONDS_TO_RESULT, BOTH),
            new Row("tasks", "tasks", clientWith("--driver-memory", "512m"), Figure.PER_SECOND, BOTH),
            new Row("tasks-with-state", "tasks-with-state", CLIENT, Figure.PER_SECOND, BOTH),
            new Row("latency", "latency", CLIENT, Figure.MILLISECONDS, BOTH),
            data("wordcount", ALL_THREE),
            data("aggregate", ALL_THREE),
            data("sort", ALL_THREE),
            data("wide", BOTH),
            data("pagerank", BOTH),
            data("join", BOTH),
            data("skew", BOTH),
            new Row("sort-large", "sort-large", clientWith("--executor-memory", "512m"), Figure.SECONDS, BOTH),
            new Row("shell-first", "shell-first", CLIENT, Figure.SECONDS_TO_RESULT, BOTH),
            new Row("shell-warm", "shell-warm", CLIENT, Figure.MILLISECONDS, List.of(Engine.BOBBIN)),
            new Row(
                    "executor-service",
                    "executor-service",
                    CLIENT,
                    Figure.PER_SECOND,
                    List.of(Engine.BOBBIN, Engine.HAZELCAST)),
            new Row("each", "each", CLIENT, Figure.PER_SECOND, List.of(Engine.BOBBIN, Engine.XARGS)),
            new Row("each-trivial", "each-trivial", CLIENT, Figure.PER_SECOND, List.of(Engine.BOBBIN, Engine.XARGS)),
            new Row("idle-memory", "idle-memory", CLIENT, Figure.MEBIBYTES, BOTH),
            new Row("mixed", "mixed", CLIENT, Figure.PERCENT, List.of(Engine.BOBBIN)),
            new Row("many-jobs", "many-jobs", CLIENT, Figure.PERCENT, List.of(Engine.BOBBIN)),
            simulated("scheduler-small", "20,10000,1"),
            simulated("scheduler-large", "2000,1000000,1"),
            simulated("scheduler-small-slow", "20,10000,1000"),
            simulated("scheduler-large-slow", "2000,1000000,1000"),
            new Row(ON_HEARTBEATS, "start", CLIENT, Figure.SECONDS_TO_RESULT, BOTH));

    boolean movesData() {
        return figure == Figure.SECONDS;
    }

    private static Row data(String name, List<Engine> engines) {
        return new Row(name, name, CLIENT, Figure.SECONDS, engines);
    }

    private static Row simulated(String name, String size) {
        return new Row(name, size, List.of(), Figure.NANOSECONDS, List.of(Engine.SIMULATOR));
    }

    private static List<String> clientWith(String... more) {
        return Stream.concat(CLIENT.stream(), Stream.of(more)).toList();
    }
}
