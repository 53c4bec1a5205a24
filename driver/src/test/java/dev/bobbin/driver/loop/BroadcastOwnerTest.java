package dev.bobbin.driver.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.common.protocol.BlockEvent;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.common.protocol.Whereabouts;
import dev.bobbin.driver.loop.BlockOwner.Asker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BroadcastOwnerTest implements BlockOwner.Post {
    private static final int EXECUTORS = 64;

    private final BroadcastOwner owner = new BroadcastOwner(this, new byte[2 << 20]);
    private final Map<Integer, Whereabouts> fetching = new LinkedHashMap<>();
    private int sentByDriver;

    @Test
    void theDriverSendsALargeValueOnceAndTheCopiesDoubleEachRound() {
        IntStream.range(0, EXECUTORS).forEach(this::ask);

        var rounds = new ArrayList<Integer>();
        while (!fetching.isEmpty()) {
            rounds.add(fetching.size());
            List.copyOf(fetching.keySet()).forEach(this::finish);
        }

        assertThat(rounds).containsExactly(1, 1, 2, 4, 8, 16, 32);
        assertThat(sentByDriver).isOne();
    }

    @Test
    void theDriverStepsInWhenTheOnlyHolderIsLost() {
        List.of(0, 1, 2).forEach(this::ask);
        finish(0);

        owner.lose(0);

        assertThat(fetching.get(2)).isInstanceOf(Whereabouts.Content.class);
    }

    @Override
    public void answer(Asker asker, Whereabouts whereabouts) {
        fetching.put(asker.executor(), whereabouts);
        sentByDriver += whereabouts instanceof Whereabouts.Content ? 1 : 0;
    }

    @Override
    public Peer peer(int executor) {
        return new Peer(executor, "host", 0);
    }

    @Override
    public int executors() {
        return EXECUTORS;
    }

    private void ask(int executor) {
        owner.on(executor, 0, new BlockEvent.Wanted(1, true));
    }

    private void finish(int executor) {
        fetching.remove(executor);
        owner.on(executor, 0, new BlockEvent.Stored(1, -1, 0, new byte[0]));
    }
}
