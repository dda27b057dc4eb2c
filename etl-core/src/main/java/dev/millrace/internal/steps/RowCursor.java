package dev.millrace.internal.steps;

import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.VectorBuilder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks the rows of a stream of batches, for steps that make several rows of one. */
final class RowCursor {
    private final BatchStream batches;
    private @Nullable Batch batch;
    private int row;

    RowCursor(BatchStream batches) {
        this.batches = batches;
    }

    boolean advance() {
        row++;
        while (batch == null || row >= batch.size()) {
            batch = batches.next();
            row = 0;
            if (batch == null) {
                return false;
            }
        }
        return true;
    }

    long getLong(int column) {
        return current().column(column).getLong(row);
    }

    void copy(int column, VectorBuilder target) {
        target.appendFrom(current().column(column), row);
    }

    void endRow(BatchBuilder builder) {
        builder.endRow(current().origins().file(row), current().origins().line(row));
    }

    private Batch current() {
        return Objects.requireNonNull(batch);
    }
}
