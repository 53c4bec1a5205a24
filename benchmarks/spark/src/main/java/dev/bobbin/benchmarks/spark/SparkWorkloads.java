package dev.bobbin.benchmarks.spark;

import dev.bobbin.benchmarks.workload.DataJobs;
import dev.bobbin.benchmarks.workload.Workloads;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** The workloads on Spark's RDD API and, with the prefix {@code sql-}, on Spark SQL. */
public final class SparkWorkloads extends Workloads {
    private static final String SQL = "sql-";

    private final JavaSparkContext spark;
    private final Optional<SparkSession> session;

    private SparkWorkloads(JavaSparkContext spark, boolean sql) {
        this.spark = spark;
        this.session = sql ? Optional.of(SparkSession.builder().getOrCreate()) : Optional.empty();
    }

    public static void main(String[] args) throws IOException {
        try (var spark = new JavaSparkContext()) {
            new SparkWorkloads(spark, args[0].startsWith(SQL)).run(args);
        }
    }

    @Override
    protected String measure(String workload, String parameter) throws IOException {
        // So that starting its planner is not counted.
        session.ifPresent(sql -> sql.range(2).count());
        return super.measure(workload.replace(SQL, ""), parameter);
    }

    @Override
    protected long sumOfSquares(List<Integer> numbers, int tasks) {
        return spark.parallelize(numbers, tasks).map(Workloads::square).reduce(Long::sum);
    }

    @Override
    protected long sumOfSquaresWithState(List<Integer> numbers, int tasks) {
        long[] calls = {0};
        return spark.parallelize(numbers, tasks)
                .map(number -> square(number) + calls[0]++)
                .reduce(Long::sum);
    }

    @Override
    protected List<Long> executorProcesses(int tasks) {
        return spark.parallelize(numbers(tasks), tasks)
                .map(_ -> pauseAndIdentify())
                .collect();
    }

    @Override
    protected DataJobs dataJobs() {
        return session.<DataJobs>map(sql -> new SqlJobs(spark, sql)).orElseGet(() -> new SparkJobs(spark));
    }
}
