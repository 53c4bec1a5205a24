package dev.bobbin.benchmarks.spark;

import static dev.bobbin.benchmarks.workload.DataJobs.amountOf;
import static dev.bobbin.benchmarks.workload.DataJobs.customerName;
import static dev.bobbin.benchmarks.workload.DataJobs.digest;

import dev.bobbin.benchmarks.workload.DataJobs;
import dev.bobbin.benchmarks.workload.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The data workloads on Spark's RDD API. */
class SparkJobs implements DataJobs {
    // Classes, since Spark's Kryo cannot take records.
    static final class Order {
        long id;
        double amount;
        String note;

        Order(long id, double amount, String note) {
            this.id = id;
            this.amount = amount;
            this.note = note;
        }
    }

    static final class Customer {
        String city;
        int discount;

        Customer(String city, int discount) {
            this.city = city;
            this.discount = discount;
        }
    }

    private final JavaSparkContext spark;

    SparkJobs(JavaSparkContext spark) {
        this.spark = spark;
    }

    @Override
    public long countWords(String path) {
        return spark.textFile(path)
                .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                .mapToPair(word -> new Tuple2<>(word, 1L))
                .reduceByKey(Long::sum, REDUCERS)
                .map(count -> digest(count._1().hashCode(), count._2()))
                .reduce(Long::sum);
    }

    @Override
    public long aggregate(Rows rows, long keys) {
        return numbers(rows)
                .mapToPair(random -> new Tuple2<>(Math.floorMod(random, keys), amountOf(random)))
                .reduceByKey(Long::sum, rows.partitions())
                .map(sum -> digest(sum._1(), sum._2()))
                .reduce(Long::sum);
    }

    @Override
    public long sort(Rows rows) {
        return inOrder(numbers(rows)
                .mapToPair(random -> new Tuple2<>(random, Rows.payload(random)))
                .sortByKey(true, rows.partitions())
                .map(row -> digest(row._1(), Arrays.hashCode(row._2()))));
    }

    @Override
    public long pageRank(Rows edges, long vertices) {
        var links = numbers(edges)
                .mapToPair(random -> new Tuple2<>(Math.floorMod(random, vertices), (random >>> 32) % vertices))
                .groupByKey(REDUCERS)
                .cache();
        var ranks = links.mapValues(_ -> 1.0);
        for (int round = 0; round < ROUNDS; round++) {
            ranks = links.join(ranks)
                    .values()
                    .flatMapToPair(page -> {
                        double share = page._2() / ((Collection<?>) page._1()).size();
                        var shares = new ArrayList<Tuple2<Long, Double>>();
                        page._1().forEach(target -> shares.add(new Tuple2<>(target, share)));
                        return shares.iterator();
                    })
                    .reduceByKey(Double::sum, REDUCERS)
                    .mapValues(sum -> 0.15 + 0.85 * sum);
        }
        return ranks.map(rank -> digest(rank._1(), Math.round(rank._2() * 1000)))
                .reduce(Long::sum);
    }

    @Override
    public long join(Rows orders, long customers) {
        var known = numbers(new Rows(customers, REDUCERS, orders.seed() + 1))
                .mapToPair(random -> new Tuple2<>(
                        customerName(Math.floorMod(random, customers)),
                        new Customer("city " + amountOf(random), (int) (random & 15))));
        return numbers(orders)
                .mapToPair(random -> new Tuple2<>(
                        customerName(Math.floorMod(random, customers)),
                        new Order(random, amountOf(random) / 4.0, "note " + (random & 255))))
                .join(known, REDUCERS)
                .map(row -> {
                    var order = row._2()._1();
                    var customer = row._2()._2();
                    return digest(order.id + Objects.hash(row._1(), order.note, customer.city), (long)
                            (order.amount * customer.discount));
                })
                .reduce(Long::sum);
    }

    @Override
    public long group(Rows rows, long keys) {
        return numbers(rows)
                .mapToPair(random -> new Tuple2<>(DataJobs.skewedKey(random, keys), random))
                .groupByKey(REDUCERS)
                .map(group -> DataJobs.digestGroup(group._1(), group._2()))
                .reduce(Long::sum);
    }

    static long inOrder(JavaRDD<Long> digests) {
        return DataJobs.joinRuns(
                digests.mapPartitions(run -> List.of(DataJobs.inOrder(run)).iterator())
                        .collect());
    }

    private JavaRDD<Long> numbers(Rows rows) {
        return spark.parallelize(rows.indexes(), rows.partitions()).flatMap(rows::of);
    }
}
