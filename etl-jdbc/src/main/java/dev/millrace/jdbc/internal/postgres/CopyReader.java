package dev.millrace.jdbc.internal.postgres;

import dev.millrace.EtlException;
import dev.millrace.Type;
import dev.millrace.jdbc.internal.dialect.ColumnReader;
import dev.millrace.jdbc.internal.dialect.RowReader;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.SqlText;
import dev.millrace.jdbc.internal.driver.Sql;
import dev.millrace.jdbc.internal.driver.SqlFailure;
import dev.millrace.spi.VectorBuilder;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads a query by COPY TO in the binary format. The server sends on without being asked, and the driver holds one row. */
final class CopyReader implements RowReader {

    private final Session session;
    private final PGConnection driver;
    private final String statement;
    private final Type[] types;
    private @Nullable CopyOut copy;
    private ByteBuffer row = ByteBuffer.allocate(0);

    private CopyReader(Session session, String statement, List<Type> types) {
        this.session = session;
        this.driver = PostgresDialect.driver(session);
        this.statement = statement;
        this.types = types.toArray(Type[]::new);
    }

    /** Returns a reader unless COPY refuses the statement, as it does all but a plain query. That is tried with no rows. */
    static Optional<RowReader> open(Session session, String sql, Describer describer) {
        String all = SqlText.around(sql);
        List<Type> types = new ArrayList<>();
        List<String> names = new ArrayList<>();
        List<String> values = new ArrayList<>();
        Sql.RowMapper<Boolean> describe = result -> {
            ResultSetMetaData columns = result.getMetaData();
            for (ColumnReader reader : describer.describe(columns, ColumnReader.Factory.of(session.values()))) {
                types.add(reader.type());
                names.add("c" + types.size());
                values.add(sent("c" + types.size(), reader.type(), columns.getColumnTypeName(types.size())));
            }
            return true;
        };
        UnaryOperator<String> copyOf = limit -> "copy (select " + String.join(", ", values) + " from (" + all + limit
                + ") named (" + String.join(", ", names) + ")) to stdout (format binary)";
        Optional<SqlFailure> refusal = session.attempt(() -> {
            String none = all + " limit 0";
            session.read(none, new Object[0], query -> {}, describe);
            CopyReader trial = new CopyReader(session, copyOf.apply(" limit 0"), types);
            try {
                session.start(trial::cancel, trial::next).await();
            } finally {
                trial.close();
            }
        });
        return refusal.isPresent() ? Optional.empty() : Optional.of(new CopyReader(session, copyOf.apply(""), types));
    }

    /** Returns a column in a form that {@link BinaryCopyDecoder} knows. Unlike a cast, concat spells any type as a query does. */
    private static String sent(String column, Type type, String typeName) {
        return switch (type) {
            case INTEGER -> column + "::int8";
            case TEXT, JSON ->
                typeName.matches("text|varchar|uuid|jsonb?")
                        ? column + "::text"
                        : "case num_nulls(" + column + ") when 0 then concat(" + column + ") end";
            case BOOLEAN, FLOAT, DECIMAL, DATE, TIME, TIMESTAMP, INSTANT, BYTES -> column;
        };
    }

    @Override
    public boolean next() throws SQLException {
        int start = copy == null ? BinaryCopyEncoder.HEADER.length : 0;
        if (copy == null) {
            copy = driver.getCopyAPI().copyOut(statement);
        }
        // Each message is one row, and the first also has the header.
        row = ByteBuffer.wrap(Objects.requireNonNull(receive(copy))).position(start);
        if (row.getShort() == BinaryCopyEncoder.NO_MORE_ROWS) {
            drain(copy);
            return false;
        }
        return true;
    }

    @Override
    public void read(int column, VectorBuilder into) {
        int length = row.getInt();
        if (length < 0) {
            into.appendNull();
        } else {
            int start = row.position();
            row.position(start + length);
            BinaryCopyDecoder.decode(types[column], row, start, length, into);
        }
    }

    @Override
    public void cancel() throws SQLException {
        driver.cancelQuery();
    }

    /** The driver's own cancelCopy would leave the rows that are on their way to the next statement. */
    @Override
    public void close() {
        CopyOut open = copy;
        if (open != null && open.isActive()) {
            session.stop(this::cancel, () -> drain(open));
        }
    }

    private void drain(CopyOut from) throws SQLException {
        while (from.isActive()) {
            receive(from);
        }
    }

    private byte @Nullable [] receive(CopyOut from) throws SQLException {
        try {
            return from.readFromCopy();
        } catch (SQLException e) {
            abandon(from);
            throw e;
        } catch (OutOfMemoryError e) {
            abandon(from);
            throw new EtlException(
                    EtlException.Kind.BAD_INPUT,
                    "A row of the query is so long that the heap cannot hold it. Raise -Xmx.",
                    e);
        }
    }

    /** After a failure in the midst of a message the connection is of no use, and every call would wait for the COPY to end. */
    private void abandon(CopyOut from) {
        if (from.isActive()) {
            Sql.quietly(from::cancelCopy);
            Sql.quietly(() -> ((Connection) driver).abort(Runnable::run));
        }
    }
}
