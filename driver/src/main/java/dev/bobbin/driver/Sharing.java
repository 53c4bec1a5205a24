package dev.bobbin.driver;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.BobbinException;
import dev.bobbin.Broadcast;
import dev.bobbin.Rdd;
import dev.bobbin.common.Scratch;
import dev.bobbin.common.program.Item;
import dev.bobbin.common.protocol.ToExecutor.AddFile;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.driver.loop.EventLoop;
import dev.bobbin.driver.plan.Reclaimer;
import dev.bobbin.driver.shipping.Gatherer;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.shared.BroadcastHandle;
import dev.bobbin.engine.shared.ShippedFiles;
import java.io.IOException;
import java.io.Serial;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** What a driver shares with all executors: broadcast values and files. */
final class Sharing implements AutoCloseable {
    /** Of the JVM, so that a broadcast used with the wrong Bobbin is never taken for another. Negative, unlike a stage's. */
    private static final AtomicInteger LAST_ID = new AtomicInteger();

    private final Environment environment;
    private final EventLoop loop;
    private final Reclaimer reclaimer;
    private final Scratch scratch;
    private final ShippedFiles files;
    private final List<String> jars;

    Sharing(Environment environment, EventLoop loop, Reclaimer reclaimer, List<Item> items, Scratch scratch) {
        this.scratch = scratch;
        this.environment = environment;
        this.loop = loop;
        this.reclaimer = reclaimer;
        this.files = new ShippedFiles(scratch, environment);
        this.jars = items.stream()
                .filter(item -> item.kind() == Item.Kind.JAR)
                .map(Item::path)
                .collect(toCollection(CopyOnWriteArrayList::new));
    }

    <T extends @Nullable Object> Broadcast<T> broadcast(T value, String site) {
        if (value instanceof Rdd) {
            throw new IllegalArgumentException("A dataset cannot be broadcast. Collect it, and broadcast the result.");
        }
        return new Published<T>(this, publish(value), value, site);
    }

    synchronized void add(String location, boolean isJar, Map<String, String> hadoopOverrides) {
        var settings = environment
                .settings()
                .with(hadoopOverrides.entrySet().stream()
                        .collect(toMap(entry -> Keys.HADOOP + entry.getKey(), Map.Entry::getValue)));
        var wish = new Gatherer.Wish(Item.Kind.FILE, location, isJar ? "addJar" : "addFile");
        new Gatherer(settings, scratch, Gatherer.Reach.EVERYTHING)
                .gather(List.of(wish))
                .forEach(item -> add(item.name(), item.path(), isJar));
    }

    private void add(String name, String location, boolean isJar) {
        try {
            byte[] content = Files.readAllBytes(Path.of(location));
            if (isJar) {
                new ZipFile(location).close();
            }
            var known = files.find(name);
            if (known.isEmpty()) {
                files.put(name, content, isJar);
                loop.announce(new AddFile(name, publish(content), isJar));
                jars.addAll(isJar ? List.of(location) : List.of());
            } else if (!Arrays.equals(Files.readAllBytes(known.get()), content)) {
                throw new BobbinException(
                        "A different file named " + name + " has already been added. Rename " + location + ".");
            }
        } catch (ZipException e) {
            throw new BobbinException(location + " is not a jar (" + e.getMessage() + ").", e);
        } catch (IOException e) {
            throw new BobbinException("Cannot add " + location + ": " + e.getMessage(), e);
        }
    }

    List<String> jars() {
        return List.copyOf(jars);
    }

    @Override
    public void close() {
        files.close();
        scratch.close();
    }

    private int publish(@Nullable Object value) {
        int id = LAST_ID.decrementAndGet();
        loop.addBroadcast(id, environment.codecs().packOne(value));
        return id;
    }

    /** A broadcast as the program has it. */
    private static final class Published<T extends @Nullable Object> implements Broadcast<T> {
        private final transient EventLoop loop;
        private final transient Cleaner.Cleanable removal;
        private final int id;
        private final String site;

        /** Empty once it is destroyed. */
        private transient volatile List<T> value;

        Published(Sharing sharing, int id, T value, String site) {
            var events = sharing.loop;
            this.loop = events;
            this.id = id;
            this.site = site;
            this.value = Collections.<T>singletonList(value);
            this.removal = sharing.reclaimer.watch(this, () -> events.removeBlocks(id));
        }

        @Override
        public T value() {
            var held = value;
            if (held.isEmpty()) {
                throw new BobbinException("The value of " + site + " was destroyed.");
            }
            return held.getFirst();
        }

        @Override
        public void unpersist() {
            loop.withdraw(id);
        }

        @Override
        public void destroy() {
            value = List.of();
            removal.clean();
        }

        @Serial
        private Object writeReplace() {
            return new BroadcastHandle<T>(id, site);
        }
    }
}
