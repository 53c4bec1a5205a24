package dev.bobbin.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.common.program.UserClassLoader;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.common.settings.Settings;
import dev.bobbin.engine.Environment;
import dev.bobbin.scheduler.Policy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PoolFileTest {
    private static final String POOLS = """
            <?xml version="1.0"?>
            <allocations>
              <!-- Reports come first. -->
              <pool name="reports">
                <schedulingMode> fair </schedulingMode>
                <weight>3</weight>
                <minShare>2</minShare>
              </pool>
              <pool name="default"/>
            </allocations>
            """;

    @TempDir
    private Path directory;

    @Test
    void poolsAreReadHoweverTheFileWasSaved() throws IOException {
        var expected = Map.of(
                "reports",
                new Policy.PoolRules(Policy.Order.FAIR, 3, 2),
                "default",
                new Policy.PoolRules(Policy.Order.FIFO, 1, 0));

        assertThat(read(POOLS.getBytes(UTF_8))).isEqualTo(expected);
        assertThat(read(("\uFEFF" + POOLS.replace("\n", "\r\n")).getBytes(UTF_8)))
                .isEqualTo(expected);
        assertThat(read(POOLS.getBytes(StandardCharsets.UTF_16))).isEqualTo(expected);
    }

    @Test
    void theFileIsFoundInTheProgramsJarsIfNoneIsNamed() throws IOException {
        Files.writeString(directory.resolve("fairscheduler.xml"), POOLS);
        try (var loader = new UserClassLoader(List.of(directory))) {
            assertThat(PoolFile.read(new Environment(Settings.NONE, loader, Map.of())))
                    .containsKey("reports");
        }
    }

    @Test
    void aMistakeIsNamed() {
        assertThatThrownBy(() -> read(POOLS.replace(">3<", ">heavy<").getBytes(UTF_8)))
                .hasMessageContaining("weight of pool reports is 'heavy'");
        assertThatThrownBy(() -> read(POOLS.replace("</weight>", "").getBytes(UTF_8)))
                .hasMessageContaining("line 8 is not valid XML");
        assertThatThrownBy(() -> read(POOLS.replace("weight", "wieght").getBytes(UTF_8)))
                .hasMessageContaining("pool reports has <wieght>");
        assertThatThrownBy(() -> read(POOLS.replace("default", "reports").getBytes(UTF_8)))
                .hasMessageContaining("no other pool has");
    }

    private Map<String, Policy.PoolRules> read(byte[] content) throws IOException {
        var file = Files.write(directory.resolve("pools.xml"), content);
        return PoolFile.read(new Environment(
                Settings.NONE.with(Keys.POOL_FILE, file.toString()), new UserClassLoader(List.of()), Map.of()));
    }
}
