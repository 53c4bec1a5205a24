package dev.bobbin.benchmarks.spark;

import static dev.bobbin.benchmarks.workload.DataJobs.digest;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.shiftrightunsigned;
import static org.apache.spark.sql.functions.split;
import static org.apache.spark.sql.functions.substring;

import dev.bobbin.benchmarks.workload.Rows;
import java.util.Arrays;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** Three of the data workloads on Spark SQL. */
final class SqlJobs extends SparkJobs {
    private final SparkSession sql;

    SqlJobs(JavaSparkContext spark, SparkSession sql) {
        super(spark);
        this.sql = sql;
    }

    @Override
    public long countWords(String path) {
        var counts = sql.read()
                .text(path)
                .select(explode(split(col("value"), " ")).as("word"))
                .groupBy("word")
                .count();
        return unconverted(counts)
                .map(row -> digest(row.getString(0).hashCode(), row.getLong(1)))
                .fold(0L, Long::sum);
    }

    @Override
    public long aggregate(Rows rows, long keys) {
        var sums = numbers(rows)
                .select(
                        pmod(col("random"), lit(keys)).as("key"),
                        shiftrightunsigned(col("random"), 54).as("value"))
                .groupBy("key")
                .sum("value");
        return unconverted(sums)
                .map(row -> digest(row.getLong(0), row.getLong(1)))
                .fold(0L, Long::sum);
    }

    @Override
    public long sort(Rows rows) {
        var start = pmod(col("random"), lit(Rows.PAYLOAD_STARTS)).cast("int").plus(1);
        var sorted = numbers(rows)
                .withColumn("payload", substring(lit(Rows.noise()), start, lit(Rows.PAYLOAD_BYTES)))
                .sort("random");
        return inOrder(unconverted(sorted).map(row -> digest(row.getLong(0), Arrays.hashCode(row.getBinary(1)))));
    }

    /** As {@link Rows#scramble}. */
    private Dataset<Row> numbers(Rows rows) {
        return sql.range(rows.first(), rows.first() + rows.count(), 1, rows.partitions())
                .select(fold(fold(col("id").multiply(Rows.FIRST_FACTOR)).multiply(Rows.SECOND_FACTOR))
                        .as("random"));
    }

    private static Column fold(Column number) {
        return number.bitwiseXOR(shiftrightunsigned(number, 32));
    }

    /** Its own rows, which spares it their conversion. */
    private static JavaRDD<InternalRow> unconverted(Dataset<Row> result) {
        return result.queryExecution().toRdd().toJavaRDD();
    }
}
