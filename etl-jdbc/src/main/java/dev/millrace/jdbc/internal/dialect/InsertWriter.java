package dev.millrace.jdbc.internal.dialect;

import dev.millrace.EtlException;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.session.Sql;
import dev.millrace.jdbc.internal.session.SqlFailure;
import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes rows by JDBC batches of a prepared insert, which may hold several rows. */
public final class InsertWriter implements RowWriter {
    private final Dialect dialect;
    private final TableId table;
    private final List<TableColumn> columns;
    private final int rowsAtOnce;
    private final Map<Integer, PreparedStatement> inserts = new HashMap<>();
    private long written;

    public InsertWriter(Dialect dialect, TableId table, List<TableColumn> columns, int rowsAtOnce) {
        this.dialect = dialect;
        this.table = table;
        this.columns = columns;
        this.rowsAtOnce = Math.max(1, rowsAtOnce);
    }

    @Override
    public void write(Batch batch) {
        Savepoint before = dialect.savepoint();
        int whole = batch.size() - batch.size() % rowsAtOnce;
        try {
            insert(batch, 0, whole, rowsAtOnce);
            // The rest goes in statements of a power of two rows, so that few are ever prepared.
            for (int row = whole; row < batch.size(); row += Integer.highestOneBit(batch.size() - row)) {
                int rows = Integer.highestOneBit(batch.size() - row);
                insert(batch, row, row + rows, rows);
            }
        } catch (SqlFailure failure) {
            throw dialect.isAboutData(failure) ? locate(batch, before, failure) : failure;
        }
        dialect.release(before);
        written += batch.size();
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        for (PreparedStatement insert : inserts.values()) {
            Dialect.quietly(insert::close);
        }
        inserts.clear();
    }

    /** Drivers do not agree on which row of a batch failed, so it is tried again row by row. */
    private EtlException locate(Batch batch, Savepoint before, SqlFailure failure) {
        close();
        try {
            dialect.rollback(before);
        } catch (SqlFailure e) {
            return failure;
        }
        for (int row = 0; row < batch.size(); row++) {
            try {
                insert(batch, row, row + 1, 1);
            } catch (SqlFailure refusal) {
                return new RefusedRow(written + row, String.valueOf(refusal.getMessage()), refusal.sql());
            }
        }
        return failure;
    }

    private void insert(Batch batch, int from, int to, int rows) {
        if (from == to) {
            return;
        }
        PreparedStatement insert = inserts.computeIfAbsent(rows, this::prepare);
        dialect.session().call(insert, () -> {
            for (int row = from; row < to; row += rows) {
                bind(insert, batch, row, rows);
                insert.addBatch();
            }
            return insert.executeBatch();
        });
    }

    private void bind(PreparedStatement insert, Batch batch, int first, int rows) throws SQLException {
        Values values = dialect.values();
        int width = columns.size();
        for (int column = 0; column < width; column++) {
            Vector vector = batch.column(column);
            for (int row = 0; row < rows; row++) {
                values.bindCell(insert, row * width + column + 1, vector, first + row);
            }
        }
    }

    private PreparedStatement prepare(int rows) {
        String sql = dialect.statements().insert(table, columns, rows);
        return Sql.get(() -> dialect.session().connection().prepareStatement(sql));
    }
}
