package dev.bobbin.programs;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import dev.bobbin.TaskContext;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.TreeMap;

/** Waits for as many executors as it is told, and prints what they and the driver are like. */
public final class Survey {
    private Survey() {}

    public static void main(String[] args) {
        try (var bobbin = Bobbin.start()) {
            var executors = new TreeMap<String, String>();
            // One more job once all are there, which fills every core of each.
            for (boolean allThere = false; !allThere; ) {
                allThere = executors.size() >= Integer.parseInt(args[0]);
                bobbin.parallelize(Collections.nCopies(8, 0), 8)
                        .mapToPair(_ -> {
                            Thread.sleep(20);
                            return Pair.of(TaskContext.current().executorId(), describe());
                        })
                        .collect()
                        .forEach(executor -> executors.put(executor.key(), executor.value()));
            }
            System.out.println("driver " + describe());
            executors.values().forEach(description -> System.out.println("executor " + description));
        }
    }

    private static String describe() {
        var options = ManagementFactory.getRuntimeMXBean().getInputArguments();
        return String.join(
                " ",
                options.stream()
                        .filter(option -> option.startsWith("-Xmx"))
                        .findFirst()
                        .orElse("-"),
                "threads="
                        + Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> thread.getName().startsWith("bobbin-task-"))
                                .count(),
                "resource=" + (Survey.class.getResource("/extra.bin") != null),
                "cached=" + options.stream().anyMatch(option -> option.startsWith("-XX:AOTCache=")),
                "JAVA_HOME=" + System.getenv("JAVA_HOME"),
                "java.home=" + System.getProperty("java.home"));
    }
}
