package dev.bobbin.engine.file;

import static java.util.stream.Collectors.joining;

import dev.bobbin.SaveOption;
import io.airlift.compress.v3.lz4.Lz4Codec;
import io.airlift.compress.v3.lzo.LzopCodec;
import io.airlift.compress.v3.snappy.SnappyCodec;
import io.airlift.compress.v3.zstd.ZstdCodec;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Hadoop's codecs, with stand-ins for those that need a native library on the nodes. */
final class Compression {
    private static final String CODECS = "io.compression.codecs";
    private static final String ZSTD = "org.apache.hadoop.io.compress.ZStandardCodec";
    private static final String LZ4 = "org.apache.hadoop.io.compress.Lz4Codec";

    /** Hadoop's own takes a file that was cut short for a whole one. */
    private static final String SNAPPY = "org.apache.hadoop.io.compress.SnappyCodec";

    private static final String LZO = "com.hadoop.compression.lzo.LzopCodec";
    private static final Map<String, Class<?>> STAND_INS =
            Map.of(ZSTD, ZstdCodec.class, LZ4, Lz4Codec.class, SNAPPY, SnappyCodec.class, LZO, LzopCodec.class);

    /** Making one of these unpacks a native library, so they are listed only for input that has their suffix. */
    private static final Map<String, String> ON_DEMAND = Map.of(ZSTD, ".zst", LZ4, ".lz4", SNAPPY, ".snappy");

    /** Answers with a stand-in wherever a setting or a file's header names such a codec. */
    static final class Substituting extends JobConf {
        Substituting(Configuration usual) {
            super(usual);
        }

        @Override
        public @Nullable Class<?> getClassByNameOrNull(String name) {
            var standIn = STAND_INS.get(name);
            return standIn != null ? standIn : super.getClassByNameOrNull(name);
        }
    }

    private Compression() {}

    /** Lists the codecs for the named input. Sites list some that only they have, and one that is missing would stop all reading. */
    static void register(String input, Configuration configuration) {
        configuration.set(
                CODECS,
                Stream.concat(
                                configuration.getTrimmedStringCollection(CODECS).stream(),
                                Stream.of(ZSTD, LZ4, SNAPPY, LZO))
                        .filter(name -> input.contains(ON_DEMAND.getOrDefault(name, "")))
                        .filter(name -> configuration.getClassByNameOrNull(name) != null)
                        .distinct()
                        .collect(joining(",")));
    }

    /** The settings that ask an output format for the compression among the options. */
    static Map<String, String> settingsFor(Set<SaveOption> options) {
        var codecs = options.stream()
                .flatMap(option -> switch (option) {
                    case OVERWRITE -> Stream.empty();
                    case GZIP -> Stream.of(GzipCodec.class);
                    case BZIP2 -> Stream.of(BZip2Codec.class);
                    case ZSTD -> Stream.<Class<?>>of(ZstdCodec.class);
                })
                .toList();
        if (codecs.size() > 1) {
            throw new IllegalArgumentException("choose one compression, and not " + options);
        }
        return codecs.isEmpty()
                ? Map.of()
                : Map.of(
                        FileOutputFormat.COMPRESS,
                        "true",
                        FileOutputFormat.COMPRESS_CODEC,
                        codecs.getFirst().getName(),
                        FileOutputFormat.COMPRESS_TYPE,
                        "BLOCK");
    }
}
