package dev.bobbin.driver.backend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.common.cluster.Demand;
import dev.bobbin.common.cluster.ExecutorExit;
import dev.bobbin.common.settings.Settings;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailedStartsTest {
    private final FailedStarts starts = new FailedStarts(Settings.NONE);

    @Test
    void aHostThatCannotStartExecutorsIsShutOutWhileTheApplicationGoesOn() {
        starts.started("good");
        for (int executor = 0; executor < 10; executor++) {
            assertThat(starts.failed(new ExecutorExit(executor, "bad", true, "no Java"), true))
                    .isEmpty();
        }

        assertThat(starts.withoutBadHosts(Demand.NONE).excludedHosts()).containsExactly("bad");
    }

    @Test
    void ifNoneEverStartsNoHostIsBlamedAndTheApplicationIsGivenUp() {
        var verdicts = IntStream.range(0, 4)
                .mapToObj(executor -> starts.failed(new ExecutorExit(executor, "only", true, "bad option"), false));

        assertThat(verdicts.flatMap(Optional::stream))
                .containsExactly("4 executors in a row failed to start. The last, on only: bad option");
        assertThat(starts.withoutBadHosts(Demand.NONE).excludedHosts()).isEmpty();
    }
}
