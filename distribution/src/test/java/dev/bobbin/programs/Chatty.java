package dev.bobbin.programs;

import dev.bobbin.Bobbin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Prints from the driver and from a task, waits until a file exists, and prints again. */
public final class Chatty {
    private Chatty() {}

    public static void main(String[] args) throws InterruptedException {
        try (var bobbin = Bobbin.start(Map.of("bobbin.executor.instances", "1"))) {
            bobbin.parallelize(List.of(1), 1).foreach(_ -> {
                System.out.println("task out");
                System.err.println("task err");
            });
            System.out.println("before");
            while (!Files.exists(Path.of(args[0]))) {
                Thread.sleep(20);
            }
            System.out.println("after");
            System.err.println("not ours: application_1_0001");
        }
    }
}
