package dev.bobbin.benchmarks.workload;

import static dev.bobbin.benchmarks.workload.DataJobs.amountOf;
import static dev.bobbin.benchmarks.workload.DataJobs.customerName;
import static dev.bobbin.benchmarks.workload.DataJobs.digest;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.Rdd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** The data workloads on Bobbin. */
record BobbinJobs(Bobbin bobbin) implements DataJobs {
    record Order(long id, double amount, String note) {}

    record Customer(String city, int discount) {}

    @Override
    public long countWords(String path) {
        return bobbin.textFile(path)
                .flatMap(line -> Arrays.asList(line.split(" ")))
                .mapToPair(word -> Pair.of(word, 1L))
                .reduceByKey(Long::sum, REDUCERS)
                .map(count -> digest(count.key().hashCode(), count.value()))
                .reduce(Long::sum);
    }

    @Override
    public long aggregate(Rows rows, long keys) {
        return numbers(rows)
                .mapToPair(random -> Pair.of(Math.floorMod(random, keys), amountOf(random)))
                .reduceByKey(Long::sum, rows.partitions())
                .map(sum -> digest(sum.key(), sum.value()))
                .reduce(Long::sum);
    }

    @Override
    public long sort(Rows rows) {
        return DataJobs.joinRuns(numbers(rows)
                .mapToPair(random -> Pair.of(random, Rows.payload(random)))
                .sortByKey(true, rows.partitions())
                .map(row -> digest(row.key(), Arrays.hashCode(row.value())))
                .mapPartitions(digests -> List.of(DataJobs.inOrder(digests)).iterator())
                .collect());
    }

    @Override
    public long pageRank(Rows edges, long vertices) {
        var links = numbers(edges)
                .mapToPair(random -> Pair.of(Math.floorMod(random, vertices), (random >>> 32) % vertices))
                .groupByKey(REDUCERS)
                .cache();
        var ranks = links.mapValues(_ -> 1.0);
        for (int round = 0; round < ROUNDS; round++) {
            ranks = links.join(ranks)
                    .values()
                    .flatMapToPair(page -> {
                        double share = page.value() / ((Collection<?>) page.key()).size();
                        var shares = new ArrayList<Pair<Long, Double>>();
                        page.key().forEach(target -> shares.add(Pair.of(target, share)));
                        return shares;
                    })
                    .reduceByKey(Double::sum, REDUCERS)
                    .mapValues(sum -> 0.15 + 0.85 * sum);
        }
        return ranks.map(rank -> digest(rank.key(), Math.round(rank.value() * 1000)))
                .reduce(Long::sum);
    }

    @Override
    public long join(Rows orders, long customers) {
        var known = numbers(new Rows(customers, REDUCERS, orders.seed() + 1))
                .mapToPair(random -> Pair.of(
                        customerName(Math.floorMod(random, customers)),
                        new Customer("city " + amountOf(random), (int) (random & 15))));
        return numbers(orders)
                .mapToPair(random -> Pair.of(
                        customerName(Math.floorMod(random, customers)),
                        new Order(random, amountOf(random) / 4.0, "note " + (random & 255))))
                .join(known, REDUCERS)
                .map(row -> {
                    var order = row.value().key();
                    var customer = row.value().value();
                    return digest(order.id() + Objects.hash(row.key(), order.note(), customer.city()), (long)
                            (order.amount() * customer.discount()));
                })
                .reduce(Long::sum);
    }

    @Override
    public long group(Rows rows, long keys) {
        return numbers(rows)
                .mapToPair(random -> Pair.of(DataJobs.skewedKey(random, keys), random))
                .groupByKey(REDUCERS)
                .map(group -> DataJobs.digestGroup(group.key(), group.value()))
                .reduce(Long::sum);
    }

    private Rdd<Long> numbers(Rows rows) {
        return bobbin.parallelize(rows.indexes(), rows.partitions()).flatMap(partition -> () -> rows.of(partition));
    }
}
