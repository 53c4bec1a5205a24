package dev.bobbin.yarn.master;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.common.cluster.Demand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ContainerLedgerTest {
    private final ContainerLedger ledger = new ContainerLedger(0);

    @Test
    void askedForAndRunningAlwaysAddUpToTheTarget() {
        for (long seed = 0; seed < 200; seed++) {
            var random = new SplittableRandom(seed);
            var books = new ContainerLedger(0);
            var asked = new HashSet<ContainerLedger.Ask>();
            var running = new ArrayList<String>();
            for (int step = 0; step < 100; step++) {
                var host = "host" + random.nextInt(3);
                switch (random.nextInt(4)) {
                    case 0 ->
                        books.setDemand(new Demand(
                                random.nextInt(8), random.nextBoolean() ? Map.of() : Map.of(host, 2), List.of()));
                    case 1 -> {
                        if (!running.isEmpty()) {
                            var ended = running.remove(random.nextInt(running.size()));
                            assertThat(books.remove(ended)).isPresent();
                            assertThat(books.remove(ended))
                                    .as("an end that is reported twice")
                                    .isEmpty();
                        }
                    }
                    default -> {
                        var answered = books.takeAsk(host);
                        assertThat(answered.isEmpty())
                                .as("a container is surplus only if none is asked for")
                                .isEqualTo(asked.isEmpty());
                        if (answered.isPresent()) {
                            asked.remove(answered.get());
                            running.add("container" + step);
                            books.assign(running.getLast(), host);
                        }
                    }
                }
                var changes = books.balance();
                changes.withdrawn().forEach(asked::remove);
                asked.addAll(changes.added());

                assertThat(asked.size() + running.size())
                        .as("seed %d", seed)
                        .isEqualTo(Math.max(books.demand().target(), running.size()));
            }
        }
    }

    @Test
    void asksFollowTheWaitingTasksAndAvoidExcludedHosts() {
        ledger.setDemand(new Demand(5, Map.of("busy", 90, "some", 40, "few", 1, "broken", 500), List.of("broken")));

        assertThat(ledger.balance().added())
                .extracting(ContainerLedger.Ask::host)
                .containsExactly("busy", "busy", "some", "busy", "busy");
    }

    @Test
    void aHostIsNotAskedForMoreExecutorsThanItHasTasks() {
        ledger.setDemand(new Demand(3, Map.of("one", 1), List.of()));

        assertThat(ledger.balance().added())
                .extracting(ContainerLedger.Ask::host)
                .containsExactly("one", "", "");
    }
}
