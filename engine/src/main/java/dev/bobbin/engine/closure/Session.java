package dev.bobbin.engine.closure;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A shell's variables and methods. Each has a numbered slot, which its classes use through {@link SessionAccess} in
 * place of static fields and calls.
 */
public interface Session {
    @Nullable
    Object get(int slot);

    void set(int slot, @Nullable Object value);

    /**
     * The slots that may be used by this code, with their names.
     *
     * @param code the names of classes, and of single methods as {@code class#method}
     */
    Map<Integer, String> reachedFrom(Set<String> code);

    /** The slots that a record could use unseen, as in its {@code toString}, and whose values cost nothing to send. */
    Set<Integer> ambient();

    /** What the slot of a method holds. */
    final class Method implements Serializable {
        private final Class<?> owner;
        private final String name;
        private final String descriptor;
        private transient @Nullable MethodHandle handle;

        public Method(Class<?> owner, String name, String descriptor) {
            this.owner = owner;
            this.name = name;
            this.descriptor = descriptor;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Method method && owner == method.owner && name.equals(method.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }

        /** As {@link Session#reachedFrom} names it. */
        @Override
        public String toString() {
            return owner.getName() + "#" + name;
        }

        MethodHandle handle() throws ReflectiveOperationException {
            var found = handle;
            if (found == null) {
                var type = MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
                found = MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                        .findStatic(owner, name, type)
                        .asFixedArity();
                handle = found;
            }
            return found;
        }
    }
}
