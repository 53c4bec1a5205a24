package dev.bobbin.usage;

import static dev.bobbin.usage.OperatorsTest.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.hadoop.Hadoop;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.SequenceFileOutputFormat;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopFormatsTest {
    /** Keeps its state where only its own methods find it. */
    public static final class Hidden implements Writable {
        transient int number;

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeInt(number);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            number = in.readInt();
        }
    }

    /** Reads no file, and reuses a value that is not a Writable. */
    public static final class Counting extends InputFormat<Void, List<Integer>> {
        static final class Whole extends InputSplit implements Serializable {
            @Override
            public long getLength() {
                return 0;
            }

            @Override
            public String[] getLocations() {
                return new String[0];
            }
        }

        @Override
        public List<InputSplit> getSplits(JobContext context) {
            return List.of(new Whole());
        }

        @Override
        public RecordReader<Void, List<Integer>> createRecordReader(InputSplit split, TaskAttemptContext context) {
            var reused = new ArrayList<>(List.of(0));
            return new RecordReader<>() {
                @Override
                public void initialize(InputSplit given, TaskAttemptContext attempt) {}

                @Override
                public boolean nextKeyValue() {
                    return reused.set(0, reused.getFirst() + 1)
                            < context.getConfiguration().getInt("counting.to", 0);
                }

                @Override
                public Void getCurrentKey() {
                    return null;
                }

                @Override
                public List<Integer> getCurrentValue() {
                    return reused;
                }

                @Override
                public float getProgress() {
                    return 0;
                }

                @Override
                public void close() {}
            };
        }
    }

    @TempDir
    private Path directory;

    @AutoClose
    private final Bobbin bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]"));

    private final Hadoop hadoop = Hadoop.of(bobbin);

    @Test
    void eachRecordOfASequenceFileIsItsOwnObjectThroughACacheAndAShuffle() {
        var pairs = bobbin.parallelize(numbers(100), 3).mapToPair(n -> {
            var value = new Hidden();
            value.number = n;
            return Pair.of(new Text("k" + n % 2), value);
        });
        hadoop.saveAsHadoopFile(pairs, directory + "/out", Text.class, Hidden.class, SequenceFileOutputFormat.class);

        var read = hadoop.sequenceFile(directory + "/out", Text.class, Hidden.class);

        assertThat(directory.resolve("out/part-00002")).exists();
        assertThat(read.values()
                        .glom()
                        .flatMap(all -> all)
                        .map(value -> value.number)
                        .collect())
                .containsExactlyInAnyOrderElementsOf(numbers(100));
        assertThat(read.cache()
                        .aggregateByKey(0, (sum, value) -> sum + value.number, Integer::sum)
                        .collectAsMap())
                .isEqualTo(Map.of(new Text("k0"), 2450, new Text("k1"), 2500));
    }

    @Test
    void theNewApiWritesAndReadsDirectoriesOfPartitionedData() throws IOException {
        var settings = new Configuration();
        settings.set("mapreduce.output.textoutputformat.separator", ";");
        settings.set("mapreduce.input.keyvaluelinerecordreader.key.value.separator", ";");
        var rows = bobbin.parallelize(numbers(6), 2).mapToPair(n -> Pair.of("dt=" + n % 2, Pair.of("k" + n, n)));

        hadoop.saveByDirectory(rows, directory + "/out", String.class, Integer.class, TextOutputFormat.class, settings);

        assertThat(directory.resolve("out/dt=1/part-r-00001")).hasContent("k3;3\nk5;5");
        assertThat(hadoop.newAPIHadoopFile(
                                directory + "/out", KeyValueTextInputFormat.class, Text.class, Text.class, settings)
                        .map(Pair::toString)
                        .collect())
                .containsExactlyInAnyOrder("(k0,0)", "(k1,1)", "(k2,2)", "(k3,3)", "(k4,4)", "(k5,5)");
        assertThatThrownBy(() -> hadoop.saveByDirectory(
                        rows.mapToPair(row -> Pair.of("../up", row.value())),
                        directory + "/bad",
                        String.class,
                        Integer.class,
                        TextOutputFormat.class,
                        settings))
                .hasMessageContaining("\"../up\" cannot be a subdirectory");
    }

    @Test
    void aConfigurationAloneCanNameTheInputAndTheOutput() throws IOException {
        var pairs = bobbin.parallelizePairs(List.of(Pair.of("a", 1)), 1);
        var job = Job.getInstance();
        job.setOutputFormatClass(TextOutputFormat.class);
        job.getConfiguration().set(FileOutputFormat.OUTDIR, directory + "/new");
        var old = new JobConf();
        old.set("mapred.output.dir", directory + "/old");
        old.set("mapreduce.input.fileinputformat.inputdir", "file:" + directory + "/*");

        hadoop.saveAsNewAPIHadoopDataset(pairs, job.getConfiguration());
        hadoop.saveAsHadoopDataset(pairs, old);
        var nowhere = Job.getInstance();
        nowhere.setOutputFormatClass(NullOutputFormat.class);
        hadoop.saveAsNewAPIHadoopDataset(pairs, nowhere.getConfiguration());

        assertThat(hadoop.hadoopRDD(old, TextInputFormat.class, LongWritable.class, Text.class)
                        .values()
                        .map(Text::toString)
                        .collect())
                .containsExactly("a\t1", "a\t1");
    }

    @Test
    @SuppressWarnings("rawtypes")
    void aFormatThatReadsNoFileMayReuseAnyObject() {
        hadoop.hadoopConfiguration().setInt("counting.to", 3);

        assertThat(hadoop.newAPIHadoopRDD(new Configuration(), Counting.class, Void.class, List.class)
                        .values()
                        .glom()
                        .first())
                .containsExactly(List.of(1), List.of(2), List.of(3));
    }

    @Test
    void theSharedConfigurationAppliesToText() throws IOException {
        var file = Files.writeString(directory.resolve("records"), "a\nb--c").toString();
        var before = bobbin.textFile(file);

        hadoop.hadoopConfiguration().set("textinputformat.record.delimiter", "--");

        assertThat(bobbin.textFile(file).collect()).containsExactly("a\nb", "c");
        assertThat(before.collect()).containsExactly("a", "b--c");
    }

    @Test
    void aMissingOrForeignFileIsNamed() throws IOException {
        var file = Files.writeString(directory.resolve("plain"), "not a sequence file")
                .toString();

        assertThatThrownBy(hadoop.sequenceFile(directory + "/absent", Text.class, Text.class)::count)
                .hasMessageContaining(directory + "/absent");
        assertThatThrownBy(bobbin.objectFile(file)::count).hasMessageContaining("Cannot read file:" + file);
    }
}
