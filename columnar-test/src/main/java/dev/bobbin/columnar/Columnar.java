package dev.bobbin.columnar;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.Rdd;
import dev.bobbin.TaskContext;
import dev.bobbin.function.Mapper;
import dev.bobbin.hadoop.Hadoop;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.orc.OrcConf;
import org.apache.orc.TypeDescription;
import org.apache.orc.mapred.OrcStruct;
import org.apache.orc.mapreduce.OrcInputFormat;
import org.apache.orc.mapreduce.OrcOutputFormat;
import org.apache.parquet.avro.AvroParquetInputFormat;
import org.apache.parquet.avro.AvroParquetOutputFormat;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.example.ExampleInputFormat;
import org.jspecify.annotations.Nullable;

/** Writes Parquet and ORC by day, and reads their records back, as they are, through a cache and a shuffle. */
public final class Columnar {
    private static final int ROWS = 30_000;
    private static final Schema AVRO = SchemaBuilder.record("Event")
            .fields()
            .requiredInt("id")
            .requiredString("name")
            .endRecord();
    private static final TypeDescription ORC = TypeDescription.fromString("struct<id:int,name:string>");

    private Columnar() {}

    public static void main(String[] args) {
        try (var bobbin = Bobbin.start()) {
            var hadoop = Hadoop.of(bobbin);
            var days = bobbin.parallelize(IntStream.range(0, ROWS).boxed().toList(), 2)
                    .keyBy(Columnar::dayOf);
            for (var codec : List.of("snappy", "zstd")) {
                var settings = new Configuration();
                settings.set(ParquetOutputFormat.COMPRESSION, codec);
                settings.set("parquet.avro.schema", AVRO.toString());
                OrcConf.COMPRESS.setString(settings, codec.toUpperCase(Locale.ROOT));
                OrcConf.MAPRED_OUTPUT_SCHEMA.setString(settings, ORC.toString());

                var parquet = args[0] + "/parquet-" + codec;
                hadoop.saveByDirectory(
                        days.mapValues(Columnar::avro),
                        parquet,
                        Void.class,
                        GenericRecord.class,
                        AvroParquetOutputFormat.class,
                        settings);
                check(
                        parquet,
                        hadoop.newAPIHadoopFile(parquet, AvroParquetInputFormat.class, Void.class, GenericRecord.class)
                                .values(),
                        row -> row.get("id") + " " + row.get("name"));
                check(
                        parquet,
                        hadoop.newAPIHadoopFile(parquet, ExampleInputFormat.class, Void.class, Group.class)
                                .values(),
                        row -> row.getInteger("id", 0) + " " + row.getString("name", 0));

                var orc = args[0] + "/orc-" + codec;
                hadoop.saveByDirectory(
                        days.mapValues(Columnar::orc),
                        orc,
                        NullWritable.class,
                        OrcStruct.class,
                        OrcOutputFormat.class,
                        settings);
                Mapper<OrcStruct, String> show = row -> row.getFieldValue("id") + " " + row.getFieldValue("name");
                check(
                        orc,
                        hadoop.newAPIHadoopFile(orc, OrcInputFormat.class, NullWritable.class, OrcStruct.class)
                                .values(),
                        show);
                check(
                        orc,
                        hadoop.hadoopFile(
                                        orc + "/dt=*",
                                        org.apache.orc.mapred.OrcInputFormat.class,
                                        NullWritable.class,
                                        OrcStruct.class)
                                .values(),
                        show);
            }
        }
    }

    private static <T> void check(String what, Rdd<T> rows, Mapper<T, String> show) {
        var found = rows.keyBy(
                        _ -> TaskContext.current().inputFile().orElseThrow().replaceAll(".*/(dt=[^/]*)/.*", "$1"))
                .cache()
                .groupByKey(2)
                .flatMapValues(day -> day)
                .map(row -> row.key() + " " + show.apply(row.value()))
                .collect();
        var expected = IntStream.range(0, ROWS)
                .mapToObj(id -> dayOf(id) + " " + id + " " + nameOf(id))
                .sorted()
                .toList();
        System.out.println(what + (found.stream().sorted().toList().equals(expected) ? " is right" : " is wrong"));
    }

    private static String dayOf(int id) {
        return "dt=2027-01-0" + (id % 3 + 1);
    }

    private static String nameOf(int id) {
        return "événement " + id;
    }

    private static Pair<@Nullable Void, GenericRecord> avro(int id) {
        return new Pair<@Nullable Void, GenericRecord>(
                null,
                new GenericRecordBuilder(AVRO)
                        .set("id", id)
                        .set("name", nameOf(id))
                        .build());
    }

    private static Pair<NullWritable, OrcStruct> orc(int id) {
        var row = new OrcStruct(ORC);
        row.setAllFields(new IntWritable(id), new Text(nameOf(id)));
        return Pair.of(NullWritable.get(), row);
    }
}
