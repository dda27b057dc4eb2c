package dev.millrace.jdbc.internal.query;

import dev.millrace.Column;
import dev.millrace.Schema;
import dev.millrace.Type;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.jdbc.internal.connect.Transaction;
import dev.millrace.jdbc.internal.connect.TransactionManager;
import dev.millrace.jdbc.internal.dialect.ColumnReader;
import dev.millrace.jdbc.internal.dialect.RowReader;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Traits;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchBuilder;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.ColumnBounds;
import dev.millrace.spi.Demand;
import dev.millrace.spi.Inference;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Spool;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running query. It gives its connection back after the last row, or when it is closed. */
final class Cursor implements BatchStream, AutoCloseable {
    /** Nothing is known of the rows' width at first, so fetches grow until they are as large as a batch. */
    private static final int GROWTH = 8;

    /** The heap may not hold two batches of very long rows, so the next is then not read ahead. */
    private static final long MOST_BYTES_BEHIND = 4L * Batch.TARGET_BYTES;

    private final Transaction transaction;
    private final Session session;
    private final RunContext context;
    private final String origin;
    private final List<ColumnBounds> bounds = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final List<ColumnReader> readers = new ArrayList<>();
    private @Nullable RowReader reader;

    /** The batch that the session's thread reads while the run works on the one before. */
    private Sql.@Nullable Pending<Batch> ahead;

    private @Nullable BatchBuilder builder;
    private @Nullable Spool spool;
    private @Nullable BatchStream spooled;
    private boolean exhausted;
    private long rows;
    private int batchRows = 1;

    /** Takes what the rows' origins call the query. */
    Cursor(Transaction transaction, RunContext context, String origin) {
        this.transaction = transaction;
        this.session = transaction.session();
        this.context = context;
        this.origin = origin;
        context.closeAtEnd(this);
    }

    void open(String sql, @Nullable Object[] arguments, ResultBounds promises) {
        RowReader.Describer describer = (columns, factory) -> {
            Stream.of(names, readers, bounds).forEach(List::clear);
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                names.add(columns.getColumnLabel(column));
                readers.add(factory.readerFor(columns, column));
                bounds.add(promises.of(columns, column));
            }
            return readers;
        };
        reader = failing(() -> {
            // PostgreSQL streams only inside a transaction.
            if (session.connection().getMetaData().supportsTransactions()) {
                transaction.begin(false);
            }
            session.prepareFor(List.of(), arguments);
            return session.dialect().openQuery(session, sql, arguments, describer);
        });
    }

    /** Tells whether the columns are known, and the database free for others, before the last row has been read. */
    boolean canStream() {
        return session.traits().queries() == Traits.Queries.STREAMED;
    }

    /** Returns the rows: as they come, or from a spool that is filled now. */
    Rows rows(boolean streamed) {
        if (!streamed) {
            spoolRest();
        }
        context.expect(spool == null ? -1 : spool.rows(), -1);
        return Rows.of(schema(), demand -> this.map(batch -> finish(batch, demand)));
    }

    /** Reads the rows that are left into a spool, from which they then come, and so gives the connection back. */
    void spoolRest() {
        if (spool == null) {
            Spool rest = context.newSpool();
            forEach(rest::write);
            spool = rest;
        }
    }

    private Schema schema() {
        return Schema.of(IntStream.range(0, names.size())
                .mapToObj(column -> Column.of(
                                names.get(column), readers.get(column).type())
                        .withInference(Inference.NONE.with(readers.get(column).obeyed(bounds.get(column)))))
                .toList());
    }

    @Override
    public @Nullable Batch next() {
        if (spool != null) {
            spooled = spooled == null ? spool.read() : spooled;
            return spooled.next();
        }
        RowReader from = reader;
        if (from == null) {
            return null;
        }
        Batch batch = failing(() -> (ahead != null ? ahead : startReading(from)).await());
        ahead = null;
        if (exhausted) {
            release();
            transaction.commit(TransactionManager.UNCHANGED);
        } else if (batch.retainedBytes() <= MOST_BYTES_BEHIND) {
            ahead = startReading(from);
        }
        return batch.size() == 0 ? null : batch;
    }

    private Sql.Pending<Batch> startReading(RowReader from) {
        return session.start(from::cancel, () -> read(from));
    }

    private Batch finish(Batch stored, Demand demand) {
        RowFaults faults = new RowFaults();
        Vector reasons = stored.column(readers.size());
        for (int row = 0; row < stored.size(); row++) {
            for (String line : reasons.isNull(row)
                    ? List.<String>of()
                    : reasons.getString(row).lines().toList()) {
                String[] parts = line.split(" ", 2);
                faults.add(row, names.get(Integer.parseInt(parts[0])), parts[1] + " Cast the column in a query");
            }
        }
        @Nullable Vector[] columns = new Vector[readers.size()];
        for (int column = 0; column < columns.length; column++) {
            columns[column] = demand.needs(column) || !faults.isEmpty()
                    ? readers.get(column).finish(stored.column(column))
                    : null;
        }
        Batch batch = stored.withColumns(columns);
        return faults.isEmpty() ? batch : faults.reject(context, schema(), batch, batch);
    }

    @Override
    public void close() {
        release();
        if (rows > 0 && !exhausted) {
            // A statement that was cancelled may have spoilt the transaction.
            transaction.rollback();
        } else {
            transaction.close();
        }
    }

    /** The reasons of bad cells go in one more column, since a row that is spooled is bad only once the run has taken it. */
    private Batch read(RowReader from) throws SQLException {
        VectorBuilder reasons = new VectorBuilder(Type.TEXT, batchRows);
        BatchBuilder batch = Objects.requireNonNullElseGet(builder, () -> new BatchBuilder(storedSchema()));
        builder = batch;
        while (!exhausted && !batch.isFull() && batch.size() < batchRows && !session.isCancelling()) {
            exhausted = !from.next();
            if (!exhausted) {
                readRow(from, batch, reasons);
            }
        }
        batchRows = batch.isFull() ? batch.size() : Math.min(Batch.TARGET_ROWS, batchRows * GROWTH);
        if (!exhausted) {
            from.expect(batchRows);
        }
        return batch.build().withColumn(readers.size(), reasons.build());
    }

    private void readRow(RowReader from, BatchBuilder batch, VectorBuilder reasons) throws SQLException {
        String bad = null;
        for (int column = 0; column < readers.size(); column++) {
            String reason = readCell(from, column, batch.column(column));
            if (reason != null) {
                batch.column(column).appendNull();
                bad = (bad == null ? "" : bad) + column + " " + Messages.oneLine(reason, Integer.MAX_VALUE) + "\n";
            }
        }
        reasons.append(bad);
        batch.endRow(origin, ++rows);
    }

    /** Appends a cell, or returns why it cannot be read. */
    private @Nullable String readCell(RowReader from, int column, VectorBuilder into) throws SQLException {
        try {
            from.read(column, into);
            return null;
        } catch (BadValueException e) {
            return Messages.sentence(e.reason());
        } catch (SQLException e) {
            SqlFailure failure = new SqlFailure(e);
            if (failure.isConnectionLost() || session.isCancelling()) {
                throw e;
            }
            return String.valueOf(failure.getMessage());
        }
    }

    private Schema storedSchema() {
        return Schema.of(IntStream.range(0, names.size())
                .mapToObj(column ->
                        Column.of(names.get(column), readers.get(column).storedType()))
                .toList());
    }

    private <T> T failing(Sql.Work<T> work) {
        try {
            return Sql.get(work);
        } catch (RuntimeException e) {
            // The connection must be free before anything is asked about the failure.
            release();
            RuntimeException told = e instanceof SqlFailure failure ? transaction.explain("The query", failure) : e;
            transaction.rolledBack(told);
            throw told;
        }
    }

    private void release() {
        if (ahead != null) {
            ahead.cancel();
            ahead = null;
        }
        RowReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }
}
