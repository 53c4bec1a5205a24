package dev.bobbin.engine.closure;

import dev.bobbin.TaskContext;
import dev.bobbin.engine.TaskAbort;
import dev.bobbin.spi.CurrentTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Code from a shell, with the values that the session's variables and methods had when it was sent. */
public final class Bindings implements Serializable {
    /** A task, which keeps the bindings of its code. */
    public interface Holder {
        @Nullable
        Bindings bindings();

        void bind(Bindings bindings);
    }

    private enum Absent {
        VALUE
    }

    /** Those of the running tasks, for the threads that they start. */
    private static final Map<Holder, Bindings> RUNNING = new ConcurrentHashMap<>();

    /** Tells copies of the same bindings from others, and is the same whenever the values are. */
    private final UUID stamp;

    private transient @Nullable Object[] slots;
    private transient Object code;

    private Bindings(Map<Integer, @Nullable Object> values, Object code, UUID stamp) {
        this.stamp = stamp;
        this.slots =
                absent(values.keySet().stream().mapToInt(slot -> slot + 1).max().orElse(0));
        this.code = code;
        values.forEach((slot, value) -> slots[slot] = value);
    }

    /** Returns what is to be serialized for the code, which outside a shell is the code itself. */
    public static Object attachTo(Object code) throws IOException {
        var session = SessionAccess.session();
        if (session == null) {
            return code;
        }
        var values = new HashMap<Integer, @Nullable Object>();
        var reached = new HashSet<>(Closures.codeIn(code));
        // A value may hold lambdas and objects of its own, which reach further.
        for (int known = -1; known < reached.size(); ) {
            known = reached.size();
            for (var slot : session.reachedFrom(reached).entrySet()) {
                if (!values.containsKey(slot.getKey())) {
                    var value = session.get(slot.getKey());
                    values.put(slot.getKey(), value);
                    reached.addAll(codeIn(value, slot.getValue()));
                }
            }
        }
        session.ambient().forEach(slot -> values.putIfAbsent(slot, session.get(slot)));
        var bytes = new ByteArrayOutputStream();
        Closures.write(new TreeMap<>(values), bytes);
        return new Bindings(values, code, UUID.nameUUIDFromBytes(bytes.toByteArray()));
    }

    /** Differs whenever the session's values for the code do. It is empty outside a shell, or if they cannot be sent. */
    public static Optional<UUID> stampOf(Object code) {
        try {
            return attachTo(code) instanceof Bindings bindings ? Optional.of(bindings.stamp) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The reverse of {@link #attachTo}. */
    public static Object codeOf(Object sent) {
        return sent instanceof Bindings bindings ? bindings.code : sent;
    }

    /** Whether tasks can share the values. */
    public boolean areImmutable() {
        return Arrays.stream(slots)
                .allMatch(value ->
                        value == null || value instanceof Session.Method || ObjectGraph.isDeeplyImmutable(value));
    }

    /** Makes these the values that the current task sees. */
    public void bind() {
        var task = (Holder) TaskContext.current();
        task.bind(this);
        RUNNING.put(task, this);
    }

    public static void release(Holder task) {
        RUNNING.remove(task);
    }

    static @Nullable Object get(int slot, String name) {
        var bindings =
                CurrentTask.CONTEXT.isBound() ? ((Holder) CurrentTask.CONTEXT.get()).bindings() : agreedOn(slot, name);
        var value = bindings == null ? Absent.VALUE : bindings.valueOf(slot);
        if (value == Absent.VALUE) {
            throw new TaskAbort(
                    "The session's %s was not sent, since only the data leads to it. Use %<s in the function itself."
                            .formatted(name),
                    null);
        }
        return value;
    }

    private @Nullable Object valueOf(int slot) {
        return slot < slots.length ? slots[slot] : Absent.VALUE;
    }

    /** A thread of a pool cannot tell which task it works for. */
    private static @Nullable Bindings agreedOn(int slot, String name) {
        Bindings agreed = null;
        for (var bindings : RUNNING.values()) {
            var value = bindings.valueOf(slot);
            if (value == Absent.VALUE) {
                continue;
            }
            if (agreed != null
                    && !agreed.stamp.equals(bindings.stamp)
                    && !Objects.deepEquals(agreed.valueOf(slot), value)) {
                throw new TaskAbort(
                        "A thread that a task started uses %s, but the tasks on this executor have different values of it. Copy it to a local variable first."
                                .formatted(name),
                        null);
            }
            agreed = bindings;
        }
        return agreed;
    }

    private static Set<String> codeIn(@Nullable Object value, String name) throws IOException {
        try {
            return value == null ? Set.of() : Closures.codeIn(value);
        } catch (Closures.UnserializableException e) {
            throw new Closures.UnserializableException("it uses the session variable " + name + ". " + e.problem, "");
        }
    }

    private static @Nullable Object[] absent(int length) {
        var slots = new @Nullable Object[length];
        Arrays.fill(slots, Absent.VALUE);
        return slots;
    }

    /** Plain values go first, since rebuilding the others may run the session's constructors. */
    @Serial
    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeInt(slots.length);
        for (boolean plain : List.of(true, false)) {
            for (int slot = 0; slot < slots.length; slot++) {
                var value = slots[slot];
                if (value != Absent.VALUE
                        && plain
                                == (value instanceof Session.Method
                                        || value instanceof Number
                                        || value instanceof String
                                        || value instanceof Boolean)) {
                    out.writeInt(slot);
                    out.writeObject(value);
                }
            }
        }
        out.writeInt(-1);
        out.writeObject(code);
    }

    @Serial
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        slots = absent(in.readInt());
        ((Holder) TaskContext.current()).bind(this);
        for (int slot = in.readInt(); slot >= 0; slot = in.readInt()) {
            slots[slot] = in.readObject();
        }
        code = in.readObject();
        bind();
    }
}
