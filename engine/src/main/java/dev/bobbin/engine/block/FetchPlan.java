package dev.bobbin.engine.block;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.bobbin.common.protocol.ToExecutor.Peer;
import dev.bobbin.common.protocol.ToExecutor.ShuffleInput;
import dev.bobbin.common.wire.ByteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whom to ask for which of a list of blocks. It is the same for every partition, and so is worked out once. */
public record FetchPlan(ShuffleInput input, List<Window> windows) {
    private static final int MAX_CONNECTIONS = 64;

    /** The blocks before {@code end} that no earlier window has, as the numbers to send to each holder. */
    record Window(int end, Map<Peer, byte[]> requests) {}

    public static FetchPlan of(ShuffleInput input, int self) {
        var peers = input.peers().stream().collect(toMap(Peer::executor, peer -> peer));
        var windows = new ArrayList<Window>();
        for (int next = 0; next < input.tasks().length; ) {
            var wanted = new HashMap<Integer, ByteWriter>();
            for (; next < input.tasks().length; next++) {
                int holder = input.executors()[next];
                if (wanted.size() == MAX_CONNECTIONS && !wanted.containsKey(holder)) {
                    break;
                }
                if (holder != self) {
                    wanted.computeIfAbsent(holder, _ -> new ByteWriter(64)).writeLong(input.tasks()[next]);
                }
            }
            var requests = new HashMap<Peer, byte[]>();
            wanted.forEach((holder, numbers) -> requests.put(requireNonNull(peers.get(holder)), numbers.toByteArray()));
            windows.add(new Window(next, requests));
        }
        return new FetchPlan(input, windows);
    }
}
