package dev.millrace.jdbc.internal.dialect;

import dev.millrace.EtlException;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.spi.Batch;
import dev.millrace.spi.VectorBuilder;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Reads a query through JDBC, in fetches that the heap can hold. */
public final class ResultSetReader implements RowReader {
    /** A driver holds a whole fetch, whose rows may all be far longer than those before. This length is allowed for. */
    private static final long SUDDEN_ROW_BYTES = 1 << 20;

    private static final String DRIVER_OUT_OF_MEMORY = "53200";

    private final Session session;
    private final Statement statement;
    private final ResultSet result;
    private final List<ColumnReader> readers;
    private final int mostFetchRows;
    private long rows;
    private boolean exhausted;

    /** Runs a statement that {@link Session#open} has made of the SQL. */
    public ResultSetReader(
            Session session, Statement statement, String sql, ColumnReader.Factory factory, Describer describer)
            throws SQLException {
        this.session = session;
        this.statement = statement;
        try {
            int preferred = statement.getFetchSize();
            if (preferred >= 0) {
                statement.setFetchSize(1);
            }
            this.result = session.call(statement, () -> Sql.query(statement, sql));
            ResultSetMetaData columns = result.getMetaData();
            this.readers = session.call(statement, () -> describer.describe(columns, factory));
            this.mostFetchRows = Math.min(
                    preferred > 0 ? preferred : Batch.TARGET_ROWS, session.call(statement, () -> rowsThatFit(columns)));
        } catch (SQLException | RuntimeException e) {
            session.stop(statement::cancel, statement::close);
            throw e;
        }
    }

    @Override
    public boolean next() throws SQLException {
        try {
            exhausted = !result.next();
        } catch (SQLException e) {
            if (DRIVER_OUT_OF_MEMORY.equals(e.getSQLState()) && e.getCause() instanceof OutOfMemoryError) {
                throw new EtlException(
                        EtlException.Kind.BAD_INPUT,
                        "After row " + rows + " the query's rows grow so long that the heap cannot hold a fetch of "
                                + result.getFetchSize() + ". Add defaultRowFetchSize=1 to the URL, or raise -Xmx.",
                        e);
            }
            throw e;
        }
        rows++;
        return !exhausted;
    }

    @Override
    public void read(int column, VectorBuilder into) throws SQLException {
        readers.get(column).read(result, into);
    }

    @Override
    public void expect(int next) throws SQLException {
        if (result.getFetchSize() > 0) {
            result.setFetchSize(Math.min(next, mostFetchRows));
        }
    }

    @Override
    public void cancel() throws SQLException {
        statement.cancel();
    }

    @Override
    public void close() {
        if (exhausted) {
            session.release(statement);
        } else {
            // To close it, MariaDB's and MySQL's drivers read the rest of the result, unless that is cancelled.
            session.stop(statement::cancel, statement::close);
        }
    }

    private static int rowsThatFit(ResultSetMetaData columns) throws SQLException {
        long rowBytes = 1;
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            int width = columns.getColumnDisplaySize(column);
            rowBytes += width > 0 ? 4L * width : SUDDEN_ROW_BYTES;
        }
        long fitting = Runtime.getRuntime().maxMemory() / 2 / Math.min(rowBytes, SUDDEN_ROW_BYTES);
        return (int) Math.max(1, Math.min(Batch.TARGET_ROWS, fitting));
    }
}
