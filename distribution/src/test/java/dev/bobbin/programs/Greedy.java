package dev.bobbin.programs;

import dev.bobbin.Bobbin;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Takes too much of one kind of memory, in a task or, given a second argument, in the driver. */
public final class Greedy {
    private Greedy() {}

    public static void main(String[] args) throws Exception {
        if (args.length > 1) {
            take(args[0]);
        }
        try (var bobbin = Bobbin.start(Map.of("bobbin.task.maxFailures", "1"))) {
            bobbin.parallelize(List.of(args[0]), 1).foreach(Greedy::take);
        }
    }

    @SuppressWarnings("ModifiedButNotUsed")
    private static void take(String kind) throws IOException, InterruptedException {
        System.err.println("about to take " + kind + " memory");
        switch (kind) {
            case "physical" -> Arena.global().allocate(1200L << 20).fill((byte) 1);
            case "virtual" -> {
                try (var file = FileChannel.open(
                        Path.of("sparse"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
                    file.map(FileChannel.MapMode.READ_WRITE, 0, 100L << 30, Arena.global());
                }
            }
            default -> {
                var hoard = new ArrayList<byte[]>();
                while (true) {
                    hoard.add(new byte[1 << 20]);
                }
            }
        }
        Thread.sleep(Duration.ofHours(1));
    }
}
