package dev.bobbin.engine.file;

import dev.bobbin.BobbinException;
import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop's configuration as Bobbin uses it: the site's files, {@code bobbin.hadoop.*}, and a few better defaults. */
public final class HadoopSetup {
    private static final Map<String, String> BETTER_DEFAULTS = Map.of(
            "io.file.buffer.size",
            "65536",
            // Closing a file would otherwise sleep 400 ms whenever the DataNode's report is a moment late.
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
            "5",
            "dfs.client.block.write.locateFollowingBlock.retries",
            "12",
            // Version 2 leaves the output of a failed job in place.
            "mapreduce.fileoutputcommitter.algorithm.version",
            "1",
            // Hadoop would otherwise fail on directories such as dt=2027-01-05.
            "mapreduce.input.fileinputformat.input.dir.recursive",
            "true",
            // The others that Hadoop lists need Avro, which would then be forced on programs in Hadoop's version.
            "io.serializations",
            "org.apache.hadoop.io.serializer.WritableSerialization",
            "fs.file.impl",
            PlainLocalFileSystem.class.getName(),
            // The cache is shared with the program, which may expect Hadoop's own local file system.
            "fs.file.impl.disable.cache",
            "true");

    private static final Pattern STANDARD_FILES =
            Pattern.compile("(core|hdfs|hdfs-rbf|mapred|yarn)-(default|site)\\.xml");

    private HadoopSetup() {}

    public static Configuration configuration(Settings settings, ClassLoader loader) {
        var configuration = new Configuration();
        configuration.setClassLoader(withSiteFiles(loader));
        BETTER_DEFAULTS.forEach((key, value) -> setDefault(configuration, key, value));
        settings.under(Keys.HADOOP).forEach(configuration::set);
        return configuration;
    }

    /** The directory that {@code HADOOP_CONF_DIR} or {@code YARN_CONF_DIR} names. */
    public static Optional<java.nio.file.Path> siteDirectory() {
        return Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")
                .map(System::getenv)
                .filter(value -> value != null && !value.isEmpty())
                .map(java.nio.file.Path::of)
                .findFirst();
    }

    /** The launch scripts put that directory on the class path, but an IDE does not. */
    private static ClassLoader withSiteFiles(ClassLoader loader) {
        return siteDirectory()
                .filter(_ -> loader.getResource("core-site.xml") == null)
                .<ClassLoader>map(directory -> new URLClassLoader(new URL[] {UserClassLoader.urlOf(directory)}, loader))
                .orElse(loader);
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

    public static String user() {
        try {
            return UserGroupInformation.getCurrentUser().getShortUserName();
        } catch (IOException e) {
            throw new BobbinException("Cannot log in to Hadoop: " + e.getMessage(), e);
        }
    }

    /** Returns a new configuration: the usual one, with what a program has changed. */
    public static JobConf with(Map<String, String> overrides, Environment environment) {
        var configuration = new Compression.Substituting(of(environment));
        overrides.forEach(configuration::set);
        Compression.register("", configuration);
        return configuration;
    }

    /** What a program has set in its own configuration. That is all that must travel, as executors have the site's files. */
    public static Map<String, String> overridesIn(Configuration given, Configuration usual) {
        var overrides = new HashMap<String, String>();
        for (var entry : given) {
            var sources = given.getPropertySources(entry.getKey());
            boolean standard = sources != null
                    && STANDARD_FILES.matcher(sources[sources.length - 1]).matches();
            // A former name always stands beside the present one, and would undo a later change to that.
            if (!standard
                    && !Configuration.isDeprecated(entry.getKey())
                    && !entry.getValue().equals(usual.getRaw(entry.getKey()))) {
                overrides.put(entry.getKey(), entry.getValue());
            }
        }
        return Map.copyOf(overrides);
    }

    private static Configuration of(Environment environment) {
        return environment.service(Configuration.class, _ -> {
            // Parsed once here, and not again by every copy.
            var configuration = new JobConf(configuration(environment.settings(), environment.loader()));
            configuration.size();
            return configuration;
        });
    }
}
