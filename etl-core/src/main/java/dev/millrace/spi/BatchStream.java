package dev.millrace.spi;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Batches in order, pulled from one thread at a time. What a stream holds is released when its run ends. */
@FunctionalInterface
public interface BatchStream {
    /** Returns the next batch, which may be empty; null at the end, and on every call after it. */
    @Nullable
    Batch next();

    /** Returns a stream of each batch changed by a function. */
    default BatchStream map(UnaryOperator<Batch> change) {
        return () -> {
            Batch batch = next();
            return batch == null ? null : change.apply(batch);
        };
    }

    /** Hands each remaining batch to an action. */
    default void forEach(Consumer<Batch> action) {
        for (Batch batch = next(); batch != null; batch = next()) {
            action.accept(batch);
        }
    }
}
