package dev.bobbin.engine.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.common.Scratch;
import dev.bobbin.common.net.Listener;
import dev.bobbin.common.net.Role;
import dev.bobbin.common.net.Secret;
import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.engine.codec.Codecs;
import dev.bobbin.engine.codec.Contents;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two stores and a real server between them. */
class ShuffleTest {
    private static final int PARTITIONS = 3;

    private final Codecs codecs = new Codecs(getClass().getClassLoader());
    private final Secret secret = Secret.generate();
    private final ShuffleStore local = new ShuffleStore(1 << 20);
    private final ShuffleStore remote = new ShuffleStore(1 << 20);
    private final ShuffleClient client = new ShuffleClient(secret, Duration.ofSeconds(30));

    @AutoClose
    private final Scratch scratch = Scratch.inTemporaryDirectory();

    @AutoClose
    private Listener server;

    @BeforeEach
    void serve() throws IOException {
        server = Listener.open("127.0.0.1", secret);
        server.handle(Role.SHUFFLE_READER, new ShuffleServer(remote));
    }

    @Test
    void eachPartitionComesInMapOrderWhereverAndHoweverItWasStored() throws Exception {
        var random = new SplittableRandom(1);
        int[] holders = random.ints(12, 1, 3).toArray();
        var written = new ArrayList<Long>();
        for (int map = 0; map < holders.length; map++) {
            var keys = random.longs(map % 4 == 0 ? 0 : random.nextInt(40_000))
                    .boxed()
                    .toList();
            written.addAll(keys);
            write(holders[map] == 1 ? local : remote, map, keys, map % 3 == 0 ? 50_000 : 1 << 24);
        }

        for (int partition = 0; partition < PARTITIONS; partition++) {
            int wanted = partition;
            var expected = written.stream()
                    .filter(key -> PartitionedWriter.partitionOf(Contents.hash(key), PARTITIONS) == wanted)
                    .toList();
            assertThat(read(holders, partition).equals(expected))
                    .as("partition %d", partition)
                    .isTrue();
        }
    }

    @Test
    void theChecksumTellsOutputsApart() throws IOException {
        long original = write(local, 0, List.of(1L, 2L), 1 << 20);

        assertThat(write(remote, 0, List.of(1L, 2L), 1 << 20)).isEqualTo(original);
        assertThat(write(local, 1, List.of(1L, 3L), 1 << 20)).isNotEqualTo(original);
    }

    @ParameterizedTest
    @CsvSource({"flip,1", "flip,2", "cut,1", "cut,2", "delete,1", "delete,2"})
    void damageIsReportedAgainstItsSourceAndNeverDecoded(String damage, int holder) throws Exception {
        var store = holder == 1 ? local : remote;
        write(store, 0, LongStream.range(0, 5000).boxed().toList(), 20_000);
        var file = ((MapOutput.OnDisk) store.get(0).storage()).file();
        byte[] bytes = Files.readAllBytes(file);
        bytes[20] ^= (byte) (damage.equals("flip") ? 1 : 0);
        Files.write(file, Arrays.copyOf(bytes, damage.equals("cut") ? 30 : bytes.length));
        if (damage.equals("delete")) {
            Files.delete(file);
        }

        assertThatThrownBy(() -> read(new int[] {holder}, 0))
                .isInstanceOfSatisfying(
                        UnreadableInputException.class,
                        e -> assertThat(e.source).isEqualTo(holder));
    }

    private long write(ShuffleStore store, long task, List<Long> keys, long budget) throws IOException {
        try (var writer = new PartitionedWriter(PARTITIONS, codecs, scratch, budget)) {
            for (long key : keys) {
                writer.write(Contents.hash(key), key, "value");
            }
            return store.add(0, task, writer);
        }
    }

    private List<Long> read(int[] holders, int partition) throws Exception {
        var input = new ShuffleInput(
                0,
                holders,
                LongStream.range(0, holders.length).toArray(),
                List.of(new Peer(2, "127.0.0.1", server.endpoint().port())));
        var keys = new ArrayList<Long>();
        try (var reader = new ShuffleReader(new ShuffleReader.Access(1, local, client), input, partition, codecs)) {
            for (var chunk = reader.nextChunk(); chunk != null; chunk = reader.nextChunk()) {
                BlockReader.<Long, String>forEachPair(chunk, (key, _) -> keys.add(key));
            }
        }
        return keys;
    }
}
