package dev.bobbin.yarn.master;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerExitsTest {
    @ParameterizedTest
    @CsvSource({
        "-100,false",
        "-101,false",
        "-102,false",
        "-105,false",
        "-106,false",
        "-107,false",
        "-103,true",
        "-104,true",
        "-1000,true",
        "0,true",
        "1,true",
        "137,true"
    })
    void onlyWhatTheApplicationDidIsItsFault(int status, boolean ownFault) {
        assertThat(ContainerExits.describe(1, "node", status, "").ownFault()).isEqualTo(ownFault);
    }

    @Test
    void aMemoryKillGivesTheRemedy() {
        assertThat(ContainerExits.describe(
                                1,
                                "node",
                                -104,
                                "Container is running beyond the limit. Current usage: 1.5 GB of 1 GB physical memory used\nDump")
                        .reason())
                .contains("bobbin.executor.memoryOverhead, so raise that", "using 1.5 GB of 1 GB physical memory")
                .doesNotContain("Dump");
    }
}
