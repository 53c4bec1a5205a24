package dev.bobbin.cli.shell;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.bobbin.BobbinException;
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

    /** In the slot of a name that has since been given another type. */
    private enum Superseded {
        VALUE
    }

    private static final class Slot {
        final String name;
        final String descriptor;
        volatile @Nullable Object value;

        Slot(String name, String descriptor) {
            this.name = name;
            this.descriptor = descriptor;
            this.value = initial();
        }

        @Nullable
        Object initial() {
            return descriptor.length() == 1
                    ? Array.get(
                            Array.newInstance(
                                    MethodType.fromMethodDescriptorString("()" + descriptor, null)
                                            .returnType(),
                                    1),
                            0)
                    : null;
        }

        /** Nothing for a variable. */
        String parameters() {
            return descriptor.substring(0, descriptor.indexOf(')') + 1);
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

    /** Makes this the one type that the name has. The value stays if it had that type before. */
    int declare(String name, String descriptor) {
        int number = numberOf(name, descriptor);
        var declared = slots.get(number);
        var kept = declared.value == Superseded.VALUE ? declared.initial() : declared.value;
        slots.stream()
                .filter(slot -> slot != declared
                        && slot.name.equals(name)
                        && slot.parameters().equals(declared.parameters()))
                .forEach(slot -> slot.value = Superseded.VALUE);
        declared.value = kept;
        return number;
    }

    /** Empties the variables of this name, whatever their class. */
    void clear(String name) {
        slots.stream()
                .filter(slot ->
                        slot.name.equals(name) && slot.value != Superseded.VALUE && slot.descriptor.matches("[L\\[].*"))
                .forEach(slot -> slot.value = null);
    }

    @Override
    public @Nullable Object get(int slot) {
        var value = slots.get(slot).value;
        if (value == Superseded.VALUE) {
            throw new BobbinException(slots.get(slot).name
                    + " has changed its type since a function that uses it was typed. Type that function again.");
        }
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
                .filter(slot -> slots.get(slot).value != Superseded.VALUE)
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
