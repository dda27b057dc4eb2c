package dev.millrace.jdbc.internal.load;

import dev.millrace.Origin;
import dev.millrace.internal.table.Batches;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a load has taken, with their origins and some of their columns, since a database may refuse one long after. */
public final class RowLog {
    private static final long MOST_BYTES = 2 << 20;

    private final RunContext context;
    private final @Nullable BitSet columns;
    private final List<Batch> recent = new ArrayList<>();
    private @Nullable Spool older;
    private long bytes;
    private long rows;

    public RowLog(RunContext context, @Nullable BitSet columns) {
        this.context = context;
        this.columns = columns;
    }

    /** Starts a log that keeps every column. */
    public RowLog(RunContext context) {
        this(context, null);
    }

    public void add(Batch batch) {
        if (batch.size() == 0) {
            return;
        }
        @Nullable Vector[] kept = new Vector[batch.width()];
        (columns == null ? IntStream.range(0, kept.length) : columns.stream())
                .forEach(column -> kept[column] = batch.column(column));
        Batch added = batch.withColumns(kept);
        recent.add(added);
        rows += added.size();
        bytes += added.retainedBytes();
        if (bytes > MOST_BYTES) {
            older = older != null ? older : context.newSpool();
            recent.forEach(older::write);
            recent.clear();
            bytes = 0;
        }
    }

    long rows() {
        return rows;
    }

    public BatchStream read() {
        return Batches.followedBy(older == null ? () -> null : older.read(), () -> Batches.of(recent.iterator()));
    }

    /** Hands over each batch with the position of its first row, counted from 0. */
    void forEach(ObjLongConsumer<Batch> action) {
        long[] position = {0};
        read().forEach(batch -> {
            context.checkInterrupt();
            action.accept(batch, position[0]);
            position[0] += batch.size();
        });
    }

    /** Hands over the rows, but for those at some positions. */
    void forEachExcept(BitSet left, Consumer<Batch> action) {
        forEach((batch, first) -> {
            Batch others = left.isEmpty() ? batch : Batches.filter(batch, row -> !left.get((int) first + row));
            if (others.size() > 0) {
                action.accept(others);
            }
        });
    }

    /** Hands over the batch that has the row at a position, with the row's place in it. */
    void at(long position, ObjIntConsumer<Batch> action) {
        forEach((batch, first) -> {
            if (position >= first && position < first + batch.size()) {
                action.accept(batch, (int) (position - first));
            }
        });
    }

    public Origin originOf(long position) {
        List<Origin> found = new ArrayList<>();
        at(position, (batch, row) -> found.add(batch.origins().get(row)));
        return found.isEmpty() ? Origin.UNKNOWN : found.get(0);
    }
}
