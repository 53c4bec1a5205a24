package dev.bobbin.examples;

import dev.bobbin.Bobbin;
import dev.bobbin.Pair;
import java.util.Optional;
import java.util.regex.Pattern;

/** Sums a web server's log, in the common log format, by team. A second file has lines of {@code user,team}. */
public final class LogAnalysis {
    private static final Pattern ENTRY =
            Pattern.compile("\\S+ \\S+ (?<user>\\S+) \\[[^]]*] \".*?\" (?<status>\\d{3}) (?<bytes>\\d{1,18}|-)");

    private record Traffic(long requests, long failures, long bytes) {
        Traffic plus(Traffic other) {
            return new Traffic(requests + other.requests, failures + other.failures, bytes + other.bytes);
        }
    }

    private LogAnalysis() {}

    public static void main(String[] args) {
        if (args.length != 2) {
            System.err.println("Usage: LogAnalysis LOGS TEAMS");
            System.exit(2);
        }
        try (var bobbin = Bobbin.start()) {
            var skipped = bobbin.longAccumulator("skipped");
            var byUser = bobbin.textFile(args[0])
                    .flatMapToPair(line -> {
                        var entry = parse(line);
                        skipped.add(entry.isEmpty() ? 1 : 0);
                        return entry.stream().toList();
                    })
                    .reduceByKey(Traffic::plus);
            var teams = bobbin.textFile(args[1])
                    .map(line -> line.split(",", 2))
                    .filter(fields -> fields.length == 2)
                    .mapToPair(fields -> Pair.of(fields[0].strip(), fields[1].strip()));

            var byTeam = byUser.leftOuterJoin(teams)
                    .values()
                    .mapToPair(user -> Pair.of(user.value().orElse("(no team)"), user.key()))
                    .reduceByKey(Traffic::plus);

            for (var team : byTeam.sortByKey().collect()) {
                var traffic = team.value();
                System.out.printf(
                        "%s: %d requests, %d failed, %d bytes%n",
                        team.key(), traffic.requests(), traffic.failures(), traffic.bytes());
            }
            System.out.println(skipped.value() + " lines were not understood");
        }
    }

    private static Optional<Pair<String, Traffic>> parse(String line) {
        var entry = ENTRY.matcher(line);
        if (!entry.lookingAt()) {
            return Optional.empty();
        }
        long bytes = entry.group("bytes").equals("-") ? 0 : Long.parseLong(entry.group("bytes"));
        return Optional.of(Pair.of(
                entry.group("user"), new Traffic(1, entry.group("status").startsWith("5") ? 1 : 0, bytes)));
    }
}
