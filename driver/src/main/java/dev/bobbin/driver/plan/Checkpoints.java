package dev.bobbin.driver.plan;

import dev.bobbin.BobbinException;
import dev.bobbin.common.Threads;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.file.CheckpointFiles;
import dev.bobbin.engine.file.WriteOutput;
import dev.bobbin.engine.plan.Terminal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the datasets that were marked for it, just before the first job that needs them, and cuts their lineage. */
public final class Checkpoints implements AutoCloseable {
    /** Runs the job that writes a checkpoint. */
    interface Writer {
        void run(Node node, Terminal<?> terminal);
    }

    private final Environment environment;
    private final Supplier<Map<String, String>> hadoopOverrides;
    private final Reclaimer reclaimer;
    private final List<CheckpointFiles<?>> directories = new CopyOnWriteArrayList<>();
    private final Set<Node> marked = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    public Checkpoints(Environment environment, Supplier<Map<String, String>> hadoopOverrides, Reclaimer reclaimer) {
        this.environment = environment;
        this.hadoopOverrides = hadoopOverrides;
        this.reclaimer = reclaimer;
    }

    public void setDirectory(String parent) {
        var overrides = hadoopOverrides.get();
        directories.add(new CheckpointFiles<>(CheckpointFiles.newDirectory(parent, overrides, environment), overrides));
    }

    public Optional<String> directory() {
        return directories.isEmpty()
                ? Optional.empty()
                : Optional.of(directories.getLast().directory());
    }

    public void mark(Node node) {
        if (directories.isEmpty()) {
            throw new BobbinException(
                    "There is nowhere to put a checkpoint. Call setCheckpointDir first, with a directory that all nodes share.");
        }
        marked.add(node);
    }

    @Override
    public void close() {
        directories.forEach(directory -> directory.delete(environment));
        directories.clear();
    }

    void writeThoseBehind(Node root, Writer writer) {
        if (marked.isEmpty()) {
            return;
        }
        for (var node : root.lineage().reversed()) {
            if (marked.contains(node)) {
                write(node, writer);
            }
        }
    }

    private void write(Node node, Writer writer) {
        synchronized (node) {
            if (node.checkpoint == null) {
                var parent = directories.getLast();
                var files =
                        new CheckpointFiles<@Nullable Object>(parent.directory() + "/" + node.id, parent.overrides());
                WriteOutput.<@Nullable Object>save(
                        files,
                        new WriteOutput.Destination(files.directory(), files.overrides(), Set.of()),
                        environment,
                        terminal -> writer.run(node, terminal));
                node.recipe = Node.Recipe.aligned(files, List.of());
                node.checkpoint = files.directory();
                reclaimer.watch(
                        node, () -> Threads.startVirtual("checkpoint-removal", () -> files.delete(environment)));
            }
            marked.remove(node);
        }
    }
}
