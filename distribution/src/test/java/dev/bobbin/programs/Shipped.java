package dev.bobbin.programs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.Bobbin;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Prints, from the driver and then from a task, the length and the first line of each shipped file that it is asked for. */
public final class Shipped {
    private Shipped() {}

    public static void main(String[] args) throws Exception {
        try (var bobbin = Bobbin.start()) {
            var names = List.of(args);
            System.out.println(describe(names));
            System.out.println(
                    bobbin.parallelize(List.of(0), 1).map(_ -> describe(names)).first());
        }
    }

    private static List<String> describe(List<String> names) throws IOException {
        var lines = new ArrayList<String>();
        for (var name : names) {
            var parts = name.split("/", 2);
            try (var in = parts[0].equals("resource")
                    ? Shipped.class.getResourceAsStream("/" + parts[1])
                    : Files.newInputStream(Bobbin.file(parts[0]).resolve(parts.length == 1 ? "" : parts[1]))) {
                lines.add(new String(in.readAllBytes(), ISO_8859_1)
                        .lines()
                        .findFirst()
                        .orElse(""));
            }
        }
        return lines;
    }
}
