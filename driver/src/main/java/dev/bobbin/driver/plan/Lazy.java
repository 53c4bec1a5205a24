package dev.bobbin.driver.plan;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed when it is first needed, and only once. */
public final class Lazy<T> implements Supplier<T> {
    private @Nullable Supplier<T> maker;
    private volatile @Nullable T value;

    public Lazy(Supplier<T> maker) {
        this.maker = maker;
    }

    @Override
    public T get() {
        var known = value;
        return known != null ? known : make();
    }

    private synchronized T make() {
        var made = value != null ? value : requireNonNull(maker).get();
        value = made;
        maker = null;
        return made;
    }
}
