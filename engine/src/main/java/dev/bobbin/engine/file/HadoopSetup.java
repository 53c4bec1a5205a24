package dev.bobbin.engine.file;

import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Hadoop's configuration as Bobbin uses it: the site's files, {@code bobbin.hadoop.*}, and a few better defaults. */
public final class HadoopSetup {
    private static final Map<String, String> BETTER_DEFAULTS = Map.of(
            "io.file.buffer.size", "65536",
            // Closing a file would otherwise sleep 400 ms whenever the DataNode's report is a moment late.
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5",
            "dfs.client.block.write.locateFollowingBlock.retries", "12",
            // Version 2 leaves the output of a failed job in place.
            "mapreduce.fileoutputcommitter.algorithm.version", "1",
            "fs.file.impl", PlainLocalFileSystem.class.getName(),
            // The cache is shared with the program, which may expect Hadoop's own local file system.
            "fs.file.impl.disable.cache", "true");

    private HadoopSetup() {}

    public static Configuration configuration(Settings settings, ClassLoader loader) {
        var configuration = new Configuration();
        configuration.setClassLoader(loader);
        BETTER_DEFAULTS.forEach((key, value) -> setDefault(configuration, key, value));
        settings.under(Keys.HADOOP).forEach(configuration::set);
        return configuration;
    }

    /** Sets the key unless the site has. */
    public static void setDefault(Configuration configuration, String key, String value) {
        var sources = configuration.getPropertySources(key);
        if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            configuration.set(key, value);
        }
    }

    /** Reads a whole file. */
    public static byte[] readAll(String location, Environment environment) throws IOException {
        var path = new org.apache.hadoop.fs.Path(location);
        try (var in = path.getFileSystem(of(environment)).open(path)) {
            return in.readAllBytes();
        }
    }

    static Configuration of(Environment environment) {
        return environment.service(
                Configuration.class, _ -> configuration(environment.settings(), environment.loader()));
    }
}
