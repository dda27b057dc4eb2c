package dev.millrace.internal.steps.group;

import dev.millrace.Column;
import dev.millrace.Type;
import dev.millrace.internal.memory.RowLimit;
import dev.millrace.internal.steps.sort.ExternalSort;
import dev.millrace.internal.steps.sort.SortColumn;
import dev.millrace.internal.table.BatchBuffer;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.table.RowCursor;
import dev.millrace.internal.typing.CommonType;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RunContext;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells for each row whether another row of its key takes its place. The rows keep their order. */
public final class Deduplicator {
    /** What becomes of a batch, given which of its rows are repeats. */
    public interface Marker {
        Batch apply(Batch batch, boolean[] repeats);
    }

    private final RunContext context;
    private final int[] keyColumns;
    private final List<Column> keys;
    private final Marker marker;

    public Deduplicator(RunContext context, int[] keyColumns, List<Column> keys, Marker marker) {
        this.context = context;
        this.keyColumns = keyColumns;
        this.keys = keys;
        this.marker = marker;
    }

    /**
     * Marks all but the first row of each key. Rows pass at once for as long as the keys fit in memory; the rest wait on
     * disk until the input ends.
     */
    BatchStream afterFirst(BatchStream input) {
        Grouper grouper = new Grouper(context, new Grouper.Shape(keys, List::of, false));
        return new BatchStream() {
            private @Nullable BatchStream rest;
            private long position;
            private int seen;

            @Override
            public @Nullable Batch next() {
                if (rest != null) {
                    return rest.next();
                }
                Batch batch = input.next();
                if (batch == null) {
                    grouper.discard();
                    return null;
                }
                int[] groups = grouper.add(keys(batch));
                if (grouper.hasSpilled()) {
                    rest = afterSpilling(grouper, batch, input, position);
                    return rest.next();
                }
                boolean[] repeats = new boolean[groups.length];
                for (int row = 0; row < groups.length; row++) {
                    repeats[row] = groups[row] < seen;
                    seen += repeats[row] ? 0 : 1;
                }
                position += groups.length;
                return marker.apply(batch, repeats);
            }
        };
    }

    /** Marks all but the last row of each key. */
    public BatchStream beforeLast(BatchStream input) {
        return Batches.lazy(() -> {
            int column = keyColumns.length;
            Grouper grouper = new Grouper(
                    context,
                    new Grouper.Shape(keys, () -> List.of(new Picker(column, Type.INTEGER, Picker.Rule.LAST)), false));
            BatchBuffer waiting = new BatchBuffer(context);
            input.forEach(batch -> {
                grouper.add(keys(batch).withColumn(column, Batches.sequence(waiting.rows(), batch.size())));
                waiting.add(batch);
            });
            BatchStream lastRows = grouper.finish().map(states -> Batches.select(states, column));
            return markAllBut(ExternalSort.sort(lastRows, List.of(SortColumn.ascending(0)), context), waiting, 0);
        });
    }

    private BatchStream afterSpilling(Grouper grouper, Batch grouped, BatchStream input, long position) {
        BatchBuffer waiting = BatchBuffer.onDisk(context);
        waiting.add(grouped);
        input.forEach(batch -> {
            grouper.add(keys(batch));
            waiting.add(batch);
        });
        return markAllBut(grouper.finish(), waiting, position);
    }

    /** The last column of {@code chosen} has ascending positions in the input; the waiting rows start at {@code start}. */
    private BatchStream markAllBut(BatchStream chosen, BatchBuffer waiting, long start) {
        RowCursor cursor = new RowCursor(chosen.map(batch -> Batches.select(batch, batch.width() - 1)));
        return waiting.drain().map(new UnaryOperator<Batch>() {
            private long position = start;
            private long nextChosen = -1;

            @Override
            public Batch apply(Batch batch) {
                boolean[] repeats = new boolean[batch.size()];
                for (int row = 0; row < repeats.length; row++, position++) {
                    while (nextChosen < position) {
                        nextChosen = cursor.advance() ? cursor.getLong(0) : Long.MAX_VALUE;
                    }
                    repeats[row] = nextChosen != position;
                }
                // Looking ahead ends the chosen positions with the rows, which frees what holds them.
                nextChosen =
                        nextChosen >= position ? nextChosen : cursor.advance() ? cursor.getLong(0) : Long.MAX_VALUE;
                return marker.apply(batch, repeats);
            }
        });
    }

    private Batch keys(Batch batch) {
        Batch chosen = RowLimit.check(Batches.select(batch, keyColumns));
        // Origins take room, and only the error about two spellings of a fraction names one.
        return keys.stream().anyMatch(CommonType::isInferredFraction) ? chosen : Batches.withoutOrigins(chosen);
    }
}
