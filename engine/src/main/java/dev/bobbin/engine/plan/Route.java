package dev.bobbin.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.bobbin.common.wire.ByteReader;
import dev.bobbin.common.wire.ByteWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the driver tells one task: its partition and, for each operator that needs it, a split. A source's split says
 * what to read. That of an operator which mixes partitions lists the ones to open.
 */
public final class Route {
    /** One partition of one operator of the stage. */
    public record Link(int node, int partition) {}

    /** Writes a route. */
    public static final class Builder {
        private final ByteWriter out = new ByteWriter(32);

        public Builder(int partition) {
            out.writeNumber(partition);
        }

        public void addSplit(Link at, byte[] split) {
            write(out, at);
            out.writeBytes(split);
        }

        public void addLinks(Link at, List<Link> links) {
            var split = new ByteWriter(4 * links.size());
            links.forEach(link -> write(split, link));
            addSplit(at, split.toByteArray());
        }

        public byte[] toBytes() {
            return out.toByteArray();
        }

        private static void write(ByteWriter to, Link link) {
            to.writeNumber(link.node());
            to.writeNumber(link.partition());
        }
    }

    private final int partition;
    private final Map<Link, byte[]> splits = HashMap.newHashMap(1);

    public Route(byte[] bytes) {
        var in = new ByteReader(bytes);
        partition = (int) in.readNumber();
        while (in.hasRemaining()) {
            splits.put(readLink(in), in.readBytes());
        }
    }

    public int partition() {
        return partition;
    }

    byte[] split(Link at) {
        return requireNonNull(splits.get(at));
    }

    List<Link> links(Link at) {
        var links = new ArrayList<Link>();
        for (var in = new ByteReader(split(at)); in.hasRemaining(); ) {
            links.add(readLink(in));
        }
        return links;
    }

    private static Link readLink(ByteReader in) {
        return new Link((int) in.readNumber(), (int) in.readNumber());
    }
}
