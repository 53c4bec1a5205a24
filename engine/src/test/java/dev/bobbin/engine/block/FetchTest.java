package dev.bobbin.engine.block;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Pair;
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
import java.time.DayOfWeek;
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
class FetchTest {
    private static final int PARTITIONS = 3;

    private final Codecs codecs = new Codecs(getClass().getClassLoader());
    private final Secret secret = Secret.generate(false);
    private final BlockStore local = new BlockStore(1 << 20);
    private final BlockStore remote = new BlockStore(1 << 20);
    private final BlockClient client = new BlockClient(secret, Duration.ofSeconds(30));

    @AutoClose
    private final Scratch scratch = Scratch.inTemporaryDirectory();

    @AutoClose
    private Listener server;

    @BeforeEach
    void serve() throws IOException {
        server = Listener.open("127.0.0.1", 0, secret);
        server.handle(Role.BLOCK_READER, new BlockServer(remote));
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
                    .filter(key -> Contents.partitionOf(Contents.hash(key), PARTITIONS) == wanted)
                    .toList();
            assertThat(keysOf(fetch(holders, partition)).equals(expected))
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
        var file = store.get(0).file();
        byte[] bytes = Files.readAllBytes(file);
        bytes[20] ^= (byte) (damage.equals("flip") ? 1 : 0);
        Files.write(file, Arrays.copyOf(bytes, damage.equals("cut") ? 30 : bytes.length));
        if (damage.equals("delete")) {
            Files.delete(file);
        }

        try (var fetch = fetch(new int[] {holder}, 0)) {
            assertThatThrownBy(() -> keysOf(fetch)).isInstanceOf(IOException.class);
            assertThat(fetch.source()).isEqualTo(holder);
        }
    }

    private long write(BlockStore store, long task, List<Long> keys, long budget) throws IOException {
        try (var memory = store.reserve();
                var writer = new BlockWriter(
                        PARTITIONS, codecs, scratch, budget, (bytes, _) -> task % 2 == 1 && memory.grow(bytes))) {
            for (long key : keys) {
                writer.writePair(Contents.partitionOf(Contents.hash(key), PARTITIONS), key, DayOfWeek.MONDAY);
            }
            var blocks = writer.finish();
            memory.store(0, task, blocks);
            return blocks.checksum();
        }
    }

    private Fetch fetch(int[] holders, int partition) {
        var input = new ShuffleInput(
                0,
                holders,
                LongStream.range(0, holders.length).toArray(),
                List.of(new Peer(2, "127.0.0.1", server.endpoint().port())));
        return new Fetch(new Fetch.Access(1, local, client), FetchPlan.of(input, 1), partition, codecs);
    }

    private static List<Long> keysOf(Fetch fetch) throws IOException {
        var keys = new ArrayList<Long>();
        for (var chunk = fetch.next(false); chunk != null; chunk = fetch.next(false)) {
            for (var pairs = chunk.reader(); pairs.hasNext(); ) {
                keys.add(pairs.<Pair<Long, DayOfWeek>>next().key());
            }
        }
        return keys;
    }
}
