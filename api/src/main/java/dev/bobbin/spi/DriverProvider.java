package dev.bobbin.spi;

import dev.bobbin.Bobbin;
import dev.bobbin.BobbinException;
import dev.bobbin.DoubleRdd;
import dev.bobbin.Pair;
import dev.bobbin.PairRdd;
import dev.bobbin.Rdd;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The service behind {@link Bobbin#start}, and behind the other static methods that need more than the API. */
public interface DriverProvider {
    /** Returns the one on the class path. */
    static DriverProvider get() {
        final class Found {
            static final Optional<DriverProvider> PROVIDER = ServiceLoader.load(
                            DriverProvider.class, DriverProvider.class.getClassLoader())
                    .findFirst();
        }
        return Found.PROVIDER.orElseThrow(
                () -> new BobbinException("Only Bobbin's API is on the class path. Run the program with "
                        + "`bobbin submit`, or add the dependency dev.bobbin:bobbin."));
    }

    /** Starts a driver with the settings that the program gave. */
    Bobbin start(Map<String, String> settings);

    /** Implements {@link dev.bobbin.HashPartitioner#getPartition}. */
    int partitionOf(@Nullable Object key, int partitions);

    /** Implements {@link Bobbin#file}. */
    Path file(String name);

    /** Implements {@link PairRdd#from}. */
    <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> pairs(Rdd<Pair<K, V>> dataset);

    /** Implements {@link DoubleRdd#from}. */
    DoubleRdd doubles(Rdd<Double> dataset);

    /** Returns a part of the API whose types a program need not have, such as Hadoop's. */
    <T> T extension(Bobbin bobbin, Class<T> type);
}
