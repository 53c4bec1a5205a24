package dev.bobbin.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MasterTest {
    @Test
    void localUrlsGiveThreadsAndAttempts() {
        int cores = Runtime.getRuntime().availableProcessors();

        assertThat(master("local")).isEqualTo(new Master.Local(1, OptionalInt.empty()));
        assertThat(master("local[3]")).isEqualTo(new Master.Local(3, OptionalInt.empty()));
        assertThat(master("local[*]")).isEqualTo(new Master.Local(cores, OptionalInt.empty()));
        assertThat(master("local[3, 2]")).isEqualTo(new Master.Local(3, OptionalInt.of(2)));
        assertThat(master("local[*,5]")).isEqualTo(new Master.Local(cores, OptionalInt.of(5)));
        assertThat(master("local-cluster[2, 1, 512]")).isEqualTo(new Master.LocalCluster(2, 1, 512));
    }

    @ParameterizedTest
    @CsvSource({"yarn,CLIENT", "yarn-client,CLIENT", "yarn-cluster,CLUSTER", "yarn-standalone,CLUSTER"})
    void theOldSpellingsImplyTheirMode(String url, DeployMode mode) {
        assertThat(master(url)).isEqualTo(new Master.Yarn(mode));
    }

    @ParameterizedTest
    @CsvSource({
        "local[2],cluster,runs on this machine",
        "'local-cluster[1,1,64]',cluster,runs on this machine",
        "yarn-client,cluster,means deploy mode client",
        "yarn-cluster,client,means deploy mode cluster"
    })
    void anImpossiblePairIsRefusedWithTheReason(String url, String mode, String reason) {
        assertThatThrownBy(() -> Master.of(Settings.NONE.with(Keys.MASTER, url).with(Keys.DEPLOY_MODE, mode)))
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "local[0]", "local[]", "local[2,0]", "local[-1]", "Yarn", "local-cluster[1,1]"})
    void anUnknownUrlIsRefusedWithTheKnownOnes(String url) {
        assertThatThrownBy(() -> master(url)).hasMessageContaining("Use yarn, local");
    }

    private static Master master(String url) {
        return Master.of(Settings.NONE.with(Keys.MASTER, url));
    }
}
