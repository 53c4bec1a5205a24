package dev.bobbin.engine.file;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.engine.flow.Flow;
import dev.bobbin.engine.flow.Sink;
import dev.bobbin.engine.plan.Operator;
import dev.bobbin.engine.plan.Part;
import dev.bobbin.engine.plan.TaskScope;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/** Reads the pieces that the driver gave a partition, one after another. */
public record ReadInput<T extends @Nullable Object>(InputForm<T> form, Map<String, String> overrides)
        implements Operator<T> {
    /** On the driver, finds the pieces of each partition. */
    public List<List<Piece>> plan(String what, int minPartitions, int cores, Environment environment) {
        try {
            return Piece.pack(
                    form.pieces(HadoopSetup.with(overrides, environment), minPartitions),
                    Math.max(minPartitions, cores));
        } catch (BobbinException e) {
            throw e;
        } catch (Exception e) {
            throw new BobbinException("Cannot read " + what + ": " + requireNonNullElse(e.getMessage(), e), e);
        }
    }

    /** A piece that has been {@code replaced} since it was found fails the task that comes to read it. */
    public static byte[] splitOf(List<Piece> pieces, Predicate<Piece> replaced) {
        var out = new ByteWriter(128);
        for (var piece : pieces) {
            out.writeBytes(piece.description());
            out.writeByte(replaced.test(piece) ? 1 : 0);
        }
        return out.toByteArray();
    }

    @Override
    public Flow<T> open(Part part) {
        return part.task()
                .own(new Reading<T>(
                        form,
                        new ByteReader(part.split()),
                        HadoopSetup.with(overrides, part.task().environment()),
                        part.task()));
    }

    private static final class Reading<T extends @Nullable Object> implements Flow<T>, Closeable {
        private final InputForm<T> form;
        private final ByteReader pieces;

        /** Null at the end, since a task keeps its readers, of which there may be thousands. */
        private @Nullable JobConf configuration;

        private final TaskScope task;
        private InputForm.@Nullable Records<T> records;
        private String name = "";

        Reading(InputForm<T> form, ByteReader pieces, JobConf configuration, TaskScope task) {
            this.form = form;
            this.pieces = pieces;
            this.configuration = configuration;
            this.task = task;
        }

        @Override
        public boolean step(Sink<? super T> sink) throws Exception {
            task.checkAlive();
            T record;
            try {
                var open = records;
                if (open == null || !open.advance()) {
                    return openNext();
                }
                record = open.current();
            } catch (CharacterCodingException e) {
                throw new TaskAbort(
                        ("%s is not text in the charset that it is read with: %s. Give its charset, such as windows-1252 or UTF-16; "
                                        + "or set %s=true to replace such bytes.")
                                .formatted(name, e.getMessage(), Keys.REPLACE_MALFORMED_TEXT.key()),
                        null);
            } catch (TaskAbort e) {
                throw new TaskAbort("Cannot read " + name + ": " + e.getMessage(), e.getCause());
            } catch (IOException | RuntimeException | ReflectiveOperationException e) {
                throw new IOException("Cannot read " + name + ": " + e, e);
            }
            sink.accept(record);
            return true;
        }

        @Override
        public void close() throws IOException {
            var open = records;
            records = null;
            if (open != null) {
                open.close();
            }
        }

        private boolean openNext() throws Exception {
            close();
            if (configuration == null || !pieces.hasRemaining()) {
                configuration = null;
                return false;
            }
            var piece = form.find(pieces.readBytes(), configuration, task);
            name = piece.name();
            if (pieces.readByte() != 0) {
                throw new TaskAbort(
                        "the program has overwritten it since this dataset listed it. Read it anew, or cache the dataset before saving.",
                        null);
            }
            Compression.register(name, configuration);
            task.setInputFile(piece.isFile() ? name : null);
            records = piece.opener().call();
            return true;
        }
    }
}
