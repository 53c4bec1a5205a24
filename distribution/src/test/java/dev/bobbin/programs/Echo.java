package dev.bobbin.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.Application;
import dev.bobbin.Bobbin;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints, in Base64, its arguments and what the driver and an executor see of an option and a variable of each number. */
public final class Echo implements Application {
    @Override
    public void start(List<String> arguments, Map<String, String> settings) {
        int count = arguments.size();
        try (var bobbin = Bobbin.start()) {
            var onExecutor = bobbin.parallelize(List.of(count), 1)
                    .flatMap(Echo::surroundings)
                    .collect();
            Stream.of(arguments, surroundings(count), onExecutor)
                    .flatMap(List::stream)
                    .forEach(text -> System.out.println(Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        }
    }

    private static List<String> surroundings(int count) {
        return Stream.concat(
                        IntStream.range(0, count).mapToObj(i -> String.valueOf(System.getProperty("option" + i))),
                        IntStream.range(0, count).mapToObj(i -> String.valueOf(System.getenv("VARIABLE" + i))))
                .toList();
    }
}
