package dev.bobbin.engine.sort;

import java.io.IOException;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs. Of equal keys, that of the earlier run comes first. */
final class Merge extends Cursor {
    private static final class Head {
        final Cursor run;
        final int rank;
        boolean keyRead;

        @Nullable
        Object key;

        Head(Cursor run, int rank) {
            this.run = run;
            this.rank = rank;
        }

        boolean advance() throws IOException {
            keyRead = false;
            return run.advance();
        }

        @Nullable
        Object key() {
            key = keyRead ? key : run.enter().<@Nullable Object>next();
            keyRead = true;
            return key;
        }
    }

    private final SortOrder order;
    private final PriorityQueue<Head> waiting;
    private @Nullable Head current;

    Merge(List<Cursor> runs, SortOrder order) throws IOException {
        this.order = order;
        this.waiting = new PriorityQueue<>(this::compare);
        for (int rank = 0; rank < runs.size(); rank++) {
            var head = new Head(runs.get(rank), rank);
            if (head.advance()) {
                waiting.add(head);
            }
        }
    }

    @Override
    boolean advance() throws IOException {
        var head = current;
        if (head == null || !head.advance()) {
            head = waiting.poll();
        } else if (!waiting.isEmpty() && compare(head, waiting.element()) > 0) {
            waiting.add(head);
            head = waiting.remove();
        }
        current = head;
        if (head != null) {
            moveTo(head.run.prefix, head.run.chunk(), head.run.start);
        }
        return head != null;
    }

    private int compare(Head left, Head right) {
        if (left.run.prefix != right.run.prefix) {
            return Long.compare(left.run.prefix, right.run.prefix);
        }
        int byKey = order.compare(left.key(), right.key());
        return byKey != 0 ? byKey : Integer.compare(left.rank, right.rank);
    }
}
