package dev.bobbin.programs;

import dev.bobbin.Bobbin;
import dev.bobbin.common.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

/** Runs a job, notes in a file that it ran, and ends in the way that it is told to. */
public final class Ending {
    private Ending() {}

    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of(args[1]), "ran\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        try (var bobbin = Bobbin.start()) {
            System.out.println("count " + bobbin.parallelize(List.of(1, 2, 3)).count());
            switch (args[0]) {
                case "return" -> {}
                case "throw" -> throw new IOException("the real cause");
                case "halt" -> Runtime.getRuntime().halt(7);
                case "linger" -> linger();
                case "wait" -> {
                    System.err.println("waiting");
                    Thread.sleep(Duration.ofHours(1));
                }
                default -> System.exit(Integer.parseInt(args[0]));
            }
        }
    }

    private static void linger() {
        var main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread.ofPlatform().daemon(false).start(() -> {
            Threads.join(main, Duration.ofHours(1));
            System.out.println("after main");
            System.exit(4);
        });
    }
}
