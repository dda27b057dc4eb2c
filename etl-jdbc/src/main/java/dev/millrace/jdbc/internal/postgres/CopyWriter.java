package dev.millrace.jdbc.internal.postgres;

import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TableId;
import dev.millrace.jdbc.internal.dialect.RefusedRow;
import dev.millrace.jdbc.internal.dialect.RowWriter;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.spi.Batch;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Sends one buffer of rows to a COPY while the next is being filled. */
final class CopyWriter implements RowWriter {
    /** Large enough to make system calls rare, and small enough to stay in the server's cache. */
    private static final int SEND_BYTES = 128 << 10;

    /** The word before the number is in the server's language. */
    private static final Pattern LINE = Pattern.compile("(?m)^COPY .*?, \\p{L}+ (\\d{1,18})\\b");

    private final Session session;
    private final PGConnection driver;
    private final String statement;

    /** Null where the rows go as text. */
    private final @Nullable BinaryCopyEncoder binary;

    private final CopyBuffer filling = new CopyBuffer(() -> send(false));
    private Sql.@Nullable Pending<Boolean> pending;
    /** Set and used on the session's thread. */
    private @Nullable CopyIn copy;

    private long rows;
    private long stored;
    private long rowsBeforeCopy;
    private long rowsBeforePending;

    /** The table must be locked. On a joined connection no COPY stays open, since the driver would hang if the caller used it. */
    CopyWriter(Session session, TableId table, List<TableColumn> columns, boolean freeze) {
        ((PostgresCatalog) session.catalog()).checkUnchanged(table, columns);
        this.session = session;
        this.driver = PostgresDialect.driver(session);
        this.binary = BinaryCopyEncoder.supports(columns) ? new BinaryCopyEncoder(columns) : null;
        this.statement = "copy " + session.statements().quote(table, columns) + " from stdin (format "
                + (binary == null ? "text" : "binary") + (freeze ? ", freeze)" : ")");
    }

    @Override
    public void write(Batch batch) {
        if (binary == null) {
            TextCopyEncoder.encode(batch, filling);
        } else {
            if (rows == rowsBeforeCopy) {
                filling.put(BinaryCopyEncoder.HEADER, 0, BinaryCopyEncoder.HEADER.length);
            }
            binary.encode(batch, filling);
        }
        rows += batch.size();
        if (session.isJoined()) {
            if (pending != null || filling.size() >= CopyBuffer.FULL_BYTES) {
                flush();
            }
        } else if (filling.size() >= SEND_BYTES) {
            send(false);
        }
    }

    @Override
    public void flush() {
        if (rows > rowsBeforeCopy) {
            if (binary != null) {
                filling.room(Short.BYTES).putShort(BinaryCopyEncoder.NO_MORE_ROWS);
            }
            send(true);
        }
        await();
    }

    @Override
    public long skipped() {
        return rows - stored;
    }

    @Override
    public void close() {
        if (pending != null) {
            pending.cancel();
            pending = null;
        }
        CopyIn open = copy;
        copy = null;
        if (open != null && open.isActive()) {
            // The server may be waiting for a lock and not reading, so it is told by both routes.
            session.stop(driver::cancelQuery, open::cancelCopy);
        }
    }

    private void send(boolean last) {
        await();
        ByteBuffer full = filling.take();
        rowsBeforePending = rowsBeforeCopy;
        rowsBeforeCopy = last ? rows : rowsBeforeCopy;
        pending = session.start(driver::cancelQuery, () -> transmit(full, last));
    }

    private boolean transmit(ByteBuffer buffer, boolean last) throws SQLException {
        if (copy == null) {
            copy = driver.getCopyAPI().copyIn(statement);
        }
        copy.writeToCopy(buffer.array(), buffer.arrayOffset(), buffer.limit());
        if (last) {
            stored += copy.endCopy();
            copy = null;
        }
        return last;
    }

    private void await() {
        Sql.Pending<Boolean> work = pending;
        pending = null;
        try {
            if (work != null) {
                work.await();
            }
        } catch (SqlFailure failure) {
            ServerErrorMessage error =
                    failure.sql() instanceof PSQLException server ? server.getServerErrorMessage() : null;
            Matcher line = LINE.matcher(error == null || error.getWhere() == null ? "" : error.getWhere());
            if (error != null && failure.state().matches("(22|23|P0|54).*") && line.find()) {
                String detail = error.getDetail() == null ? "" : "\n " + error.getDetail();
                String reason = new SqlFailure(error.getMessage() + detail, failure.state()).getMessage();
                throw new RefusedRow(
                        rowsBeforePending + Long.parseLong(line.group(1)) - 1, String.valueOf(reason), failure.sql());
            }
            throw failure;
        }
    }
}
