package dev.bobbin.driver.dataset;

import dev.bobbin.Rdd;
import dev.bobbin.driver.plan.Node;
import org.jspecify.annotations.Nullable;

/** A dataset of any records. */
final class PlainDataset<T extends @Nullable Object> extends Dataset<T, Rdd<T>> {
    PlainDataset(Context context, Node node) {
        super(context, node);
    }

    @Override
    Rdd<T> like(Node other) {
        return new PlainDataset<T>(context, other);
    }
}
