package dev.bobbin.engine.codec;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map that matches its keys as {@link Contents} does, and keeps them in order of arrival. */
public final class ContentMap<K extends @Nullable Object, V extends @Nullable Object> extends AbstractMap<K, V>
        implements Serializable {
    private final LinkedHashMap<@Nullable Object, V> entries = new LinkedHashMap<>();

    public ContentMap() {}

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return entries.containsKey(Contents.wrap(key));
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        return entries.get(Contents.wrap(key));
    }

    @Override
    public @Nullable V put(K key, V value) {
        return entries.put(Contents.wrap(key), value);
    }

    @Override
    public @Nullable V remove(@Nullable Object key) {
        return entries.remove(Contents.wrap(key));
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return entries.size();
            }

            @Override
            public Iterator<Entry<K, V>> iterator() {
                var inner = entries.entrySet().iterator();
                return new Iterator<>() {
                    @Override
                    public boolean hasNext() {
                        return inner.hasNext();
                    }

                    @Override
                    public Entry<K, V> next() {
                        return view(inner.next());
                    }

                    @Override
                    public void remove() {
                        inner.remove();
                    }
                };
            }
        };
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Only a K was wrapped.
    private Entry<K, V> view(Entry<@Nullable Object, V> entry) {
        return new SimpleEntry<K, V>((K) Contents.unwrap(entry.getKey()), entry.getValue()) {
            @Override
            public V setValue(V value) {
                entry.setValue(value);
                return super.setValue(value);
            }
        };
    }
}
