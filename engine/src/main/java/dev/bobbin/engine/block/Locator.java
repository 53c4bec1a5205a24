package dev.bobbin.engine.block;

import dev.bobbin.common.protocol.BlockEvent;
import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.common.protocol.ToDriver.BlockNews;
import dev.bobbin.common.protocol.Whereabouts;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Asks the driver where cached partitions and broadcast values are, and remembers those that are here. */
public final class Locator {
    private record Question(int owner, int partition, CompletableFuture<Whereabouts> answer) {}

    private final int executor;
    private final Consumer<ToDriver> driver;
    private final AtomicLong lastRequest = new AtomicLong();
    private final Map<Long, Question> unanswered = new ConcurrentHashMap<>();

    /** Filled only from the driver's answers, which come in order with its orders to drop. */
    private final Map<Integer, Map<Integer, Whereabouts.Held>> here = new ConcurrentHashMap<>();

    public Locator(int executor, Consumer<ToDriver> driver) {
        this.executor = executor;
        this.driver = driver;
    }

    /** One question to the driver. Others may be waiting behind it until it is closed. */
    public final class Request implements AutoCloseable {
        private final int owner;
        private final int partition;
        private final long id = lastRequest.incrementAndGet();
        private boolean open;

        private Request(int owner, int partition) {
            this.owner = owner;
            this.partition = partition;
        }

        public Whereabouts ask(boolean patient) throws InterruptedException {
            var known = here.getOrDefault(owner, Map.of()).get(partition);
            if (known != null) {
                return known;
            }
            var question = new Question(owner, partition, new CompletableFuture<>());
            unanswered.put(id, question);
            open = true;
            tell(new BlockEvent.Wanted(id, patient));
            try {
                return question.answer().get();
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }

        public void stored(long block, long bytes, byte[] updates) {
            open = false;
            tell(new BlockEvent.Stored(id, block, bytes, updates));
        }

        public void unreadable(Whereabouts.Held held) {
            Optional.ofNullable(here.get(owner)).ifPresent(partitions -> partitions.remove(partition));
            tell(new BlockEvent.Unreadable(held.holder().executor(), held.block()));
        }

        @Override
        public void close() {
            if (open) {
                open = false;
                unanswered.remove(id);
                tell(new BlockEvent.Abandoned(id));
            }
        }

        private void tell(BlockEvent event) {
            driver.accept(new BlockNews(owner, partition, event));
        }
    }

    public Request request(int owner, int partition) {
        return new Request(owner, partition);
    }

    public void answered(long request, Whereabouts whereabouts) {
        var question = unanswered.remove(request);
        if (question == null) {
            return;
        }
        if (whereabouts instanceof Whereabouts.Held held && held.holder().executor() == executor) {
            here.computeIfAbsent(question.owner(), _ -> new ConcurrentHashMap<>())
                    .put(question.partition(), held);
        }
        question.answer().complete(whereabouts);
    }

    public void forget(int owner) {
        here.remove(owner);
    }
}
