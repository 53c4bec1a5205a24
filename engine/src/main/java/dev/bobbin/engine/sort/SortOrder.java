package dev.bobbin.engine.sort;

import dev.bobbin.engine.codec.Contents;
import dev.bobbin.engine.codec.Ordering;
import org.jspecify.annotations.Nullable;

/** What a {@link Sorter} sorts by: a number for each key and, where those are equal and do not decide, the keys. */
interface SortOrder {
    /** Brings equal keys together, and with them the few others that share their number. */
    SortOrder BY_HASH = new SortOrder() {
        @Override
        public long prefix(@Nullable Object key) {
            return Contents.hash(key) & 0xFFFFFFFFL;
        }

        @Override
        public boolean prefixDecides(@Nullable Object key) {
            return true;
        }

        @Override
        public int compare(@Nullable Object left, @Nullable Object right) {
            return 0;
        }
    };

    long prefix(@Nullable Object key);

    boolean prefixDecides(@Nullable Object key);

    int compare(@Nullable Object left, @Nullable Object right);

    record ByKey(Ordering<@Nullable Object> ordering) implements SortOrder {
        @Override
        public long prefix(@Nullable Object key) {
            return ordering.prefix(key);
        }

        @Override
        public boolean prefixDecides(@Nullable Object key) {
            return ordering.prefixDecides(key);
        }

        @Override
        public int compare(@Nullable Object left, @Nullable Object right) {
            return ordering.compare(left, right);
        }
    }
}
