package dev.bobbin.cli.shell;

import dev.bobbin.BobbinException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * What each piece of the session's code may use. A piece is a method ({@code class#name}), all methods of a name ({@code
 * #name}), or a class, which stands for what is called on its objects without being named.
 */
final class Reach {
    static final String ANY_RECORD = "";

    private final Map<String, Set<String>> leadsTo = new HashMap<>();
    private final Map<String, Set<Integer>> uses = new HashMap<>();
    private final Set<String> retired = new HashSet<>();

    synchronized void add(String piece, String other) {
        leadsTo.computeIfAbsent(piece, _ -> new HashSet<>()).add(other);
    }

    synchronized void add(String piece, int slot) {
        uses.computeIfAbsent(piece, _ -> new HashSet<>()).add(slot);
    }

    /** No new object will be of this class, so only code that names it leads to it. */
    synchronized void retire(String type) {
        retired.add(type);
        leadsTo.forEach((piece, others) -> others.removeIf(other ->
                (piece.isEmpty() || piece.startsWith("#")) && (other.equals(type) || other.startsWith(type + "#"))));
    }

    /** The function gives the piece that a slot holds now, if it is a method's. */
    synchronized Set<Integer> slotsFrom(Set<String> roots, IntFunction<Optional<String>> codeIn) {
        var slots = new TreeSet<Integer>();
        var seen = new HashSet<>(roots);
        for (var work = new ArrayDeque<>(roots); !work.isEmpty(); ) {
            var piece = work.remove();
            if (retired.contains(piece) && !roots.contains(ANY_RECORD)) {
                throw new BobbinException(Values.tidy(piece)
                        + " has changed since a function that uses it was typed. Type that function again.");
            }
            var used = uses.getOrDefault(piece, Set.of());
            slots.addAll(used);
            Stream.concat(
                            leadsTo.getOrDefault(piece, Set.of()).stream(),
                            used.stream().flatMap(slot -> codeIn.apply(slot).stream()))
                    .filter(seen::add)
                    .forEach(work::add);
        }
        return slots;
    }
}
