package dev.bobbin.cli.shell;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.bobbin.engine.closure.Session;
import dev.bobbin.engine.codec.Codecs;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The variables and methods of the session, by name and type. They outlive the classes that JShell makes and replaces. */
final class Slots implements Session {
    /** A value that is still being made. */
    record Awaited(CompletableFuture<?> value) {}

    private static final class Slot {
        final String name;
        final String descriptor;
        volatile @Nullable Object value;

        Slot(String name, String descriptor) {
            this.name = name;
            this.descriptor = descriptor;
            this.value = descriptor.length() == 1
                    ? Array.get(
                            Array.newInstance(
                                    MethodType.fromMethodDescriptorString("()" + descriptor, null)
                                            .returnType(),
                                    1),
                            0)
                    : null;
        }
    }

    final Reach reach = new Reach();

    private final List<Slot> slots = new CopyOnWriteArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    synchronized int numberOf(String name, String descriptor) {
        return numbers.computeIfAbsent(name + " " + descriptor, _ -> {
            slots.add(new Slot(name, descriptor));
            return slots.size() - 1;
        });
    }

    /** Empties the variables of this name, whatever their class. */
    void clear(String name) {
        slots.stream()
                .filter(slot -> slot.name.equals(name) && slot.descriptor.matches("[L\\[].*"))
                .forEach(slot -> slot.value = null);
    }

    @Override
    public @Nullable Object get(int slot) {
        var value = slots.get(slot).value;
        return value instanceof Awaited(var later) ? later.join() : value;
    }

    @Override
    public void set(int slot, @Nullable Object value) {
        slots.get(slot).value = value;
    }

    @Override
    public Map<Integer, String> reachedFrom(Set<String> code) {
        return reach.slotsFrom(code, this::codeIn).stream().collect(toMap(slot -> slot, slot -> slots.get(slot).name));
    }

    @Override
    public Set<Integer> ambient() {
        return reach.slotsFrom(Set.of(Reach.ANY_RECORD), this::codeIn).stream()
                .filter(slot ->
                        slots.get(slot).value instanceof Session.Method || Codecs.isConstant(slots.get(slot).value))
                .collect(toSet());
    }

    private Optional<String> codeIn(int slot) {
        return slots.get(slot).value instanceof Session.Method method
                ? Optional.of(method.toString())
                : Optional.empty();
    }
}
